import re

import pytest

from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign, assign_self
from elicitation.panels.services.links import renew
from elicitation.panels.tasks import AT_ONCE_QUESTIONS
from tests.elicitation.answering.test_order import wide
from tests.support.answering import answer, left_for, special_cases
from tests.support.review import merged, proposed


@pytest.fixture
def signed_in(client, engineer):
    client.force_login(engineer)
    return client


def test_the_form_opens_with_what_why_and_how_long(client, home):
    page = client.get(home).text
    assert all(words in page for words in ("rain can now also be “hail”.", "It hailed.", "About 1 minute"))


def test_the_questions_wait_for_the_confirmations(client, change, engineer):
    home = f"/answer/{renew(engineer, assign(engineer, change, 'First expert')).secret}/"
    assert client.get(home + "questions/").url == home + "confirm/"


def test_nothing_is_filled_in_and_the_commonest_outcome_is_the_remainder(client, home):
    cards = [card for card, _ in client.get(home + "questions/").context["cards"]]
    assert {part.typed for card in cards for part in card.parts} == {""}
    assert {card.parts[card.remainder].label for card in cards} == {"anything else", "yes"}
    assert "yes: 99 in 100; no: 1 in 100" in [row.figures for card in cards for row in card.known]


def test_the_last_look_says_what_the_answers_imply(client, home, expert):
    answer(expert, lambda question: [0.1], only=lambda question: question.node == "rain")
    assert client.get(home + "summary/").context["implied"].sentences == [
        "Among all cases, rain is “hail” for 10 in 100."
    ]
    answer(expert, lambda question: [1])
    # Before, wet = 0.6 (0.8 * 0.225 + 0.15 * 0.7625 + 0.05 * 0.975) + 0.4 (0.3 * 0.225 + 0.4 * 0.7625 + 0.3 * 0.975).
    assert client.get(home + "summary/").context["implied"].sentences[1:] == [
        "Among all cases, wet is “yes” for 52.5 in 100. Before, it was 47.2 in 100.",
        "Among cases where wet is yes, rain is “hail” for 19.1 in 100.",
    ]


def test_answers_that_contradict_a_shortcut_cannot_be_submitted(client, invite, change, engineer):
    shift = {"table": "wet", "about": "rain", "case": "one_shift", "outcome": "none"}
    expert = invite(confirmations=[*special_cases(change), shift])
    answer(expert, lambda question: [1.0 if question.node == "wet" else 0.1])
    response = client.post(f"/answer/{renew(engineer, expert).secret}/summary/")
    assert "withdraw the shortcut" in response.text
    assert response.context["assignment"].submitted_at is None


def test_a_members_form_is_theirs_alone(client, change, engineer, owner, viewer, outsider):
    url = assign_self(engineer, change).get_absolute_url()
    for user, status in ((engineer, 200), (owner, 403), (viewer, 403), (outsider, 404)):
        client.force_login(user)
        assert client.get(url).status_code == status


def test_the_engineers_page_shows_the_cost_then_the_link_then_the_next_step(signed_in, path, change):
    assert "needs 14 numbers, or 4 if" in signed_in.get(path + "answers/").text
    page = signed_in.post(path + "answers/invite/", {"name": "<b>First</b> expert", "weight": 1}, follow=True).text
    assert re.search(r'value="http://testserver/answer/\w+/"', page)
    assert "<b>First" not in page
    answer(change.assignments.get())
    page = signed_in.get(path + "answers/").text
    assert "Send for review" in page
    assert "/answer/" not in page


def test_a_viewer_sees_no_buttons(client, viewer, expert, path):
    client.force_login(viewer)
    page = client.get(path + "answers/").text
    assert "First expert" in page
    assert not re.search("Create a link|Manage|Stop early", page)
    assert client.post(path + "answers/invite/").status_code == 403


def test_the_engineers_buttons(signed_in, invite, change, path):
    def press(action, **fields):
        return signed_in.post(f"{path}answers/{action}/", fields, follow=True).text

    first, second = invite(), invite("Second expert", special_cases(change)[:1])
    answer(first, lambda question: [0.1], only=lambda question: question.given.get("sprinkler") != "on")
    answer(second, lambda question: [0.5], only=lambda question: question.node == "rain")
    gap = left_for(first)[0].id
    answer(first, lambda question: None, unknown=True)
    assert "holds for everyone" in press("decide", table="wet", follow=first.pk)
    assert "Get more answers first" in press("stop", tolerance=0.01)
    assert "Filler accepted" in press("fillers", questions=gap)
    assert "Asked again" in press(
        "second-round", question=[q.id for q in agreed(change).plan.questions if q.node == "rain"]
    )
    assert "Ready for review" in press("close-round")
    signed_in.post(f"{path}assignments/{second.pk}/edit/", {"weight": 3, "revision": 1})
    assert [0.4] in agreed(change).answers.values()


def test_the_wording_page_sets_the_subject_and_previews(signed_in, path):
    hail = next(
        field.name for field in signed_in.get(path + "answers/wording/").context["form"] if "“hail”" in field.label
    )
    fields = {"subject": "gardens", "title": "Weather", "question": "how many had…", hail: "that had hail"}
    page = signed_in.post(path + "answers/wording/", fields, follow=True).text
    assert all(words in page for words in ("</span> gardens", "<strong>that had hail</strong>", "how many had…"))


def test_review_plots_the_disagreement_also_after_the_merge(signed_in, invite, change, path, owner):
    answer(invite(), lambda question: [0.0002])
    answer(invite("Second expert"), lambda question: [0.0006])
    merged(proposed(change), owner)
    for page in ("review/", "answers/"):
        assert set(re.findall(r'<circle cx="([\d.]+%)" cy="12"', signed_in.get(path + page).text)) == {
            "20.00%",
            "60.00%",
        }


def test_a_large_requests_overview_is_made_by_a_job(signed_in, keep, engineer, run_jobs):
    change = open_change(engineer, keep(wide(4)), "Afresh", [{"op": "reassess", "node": "effect"}])
    url = f"/networks/{change.network_id}/changes/1/answers/"
    assert agreed(change).plan.count > AT_ONCE_QUESTIONS
    assert "Taking in the latest answers" in signed_in.get(url).text
    run_jobs()
    assert "needs 10,000 numbers" in signed_in.get(url).text


def test_an_expert_who_refuses_too_much_can_think_again(client, invite, engineer, monkeypatch):
    monkeypatch.setattr("elicitation.experts.pages.form.QUESTIONS", 5)
    home = f"/answer/{renew(engineer, invite(confirmations=[])).secret}/"
    page = client.get(home + "questions/").text
    assert "too many questions" in page
    assert "confirm/?step=" in page


def test_a_question_leads_to_the_shortcuts_for_its_table(client, home, expert):
    step = next(step for card, step in client.get(home + "questions/").context["cards"] if card.title == "wet")
    url = f"{home}confirm/?step={step}"
    page = client.get(url).context
    offer = next(said.offer for said in page["statements"] if said.offer.case == "same_as")
    client.post(url, {"shown": page["shown"], "offer": offer.id, "choice-1": offer.choices[0].options[0].value})
    assert {question.node for question in left_for(expert)} == {"rain"}
