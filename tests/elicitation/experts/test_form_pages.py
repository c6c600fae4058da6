import pytest

from elicitation.panels.services.assignments import assign, assign_self
from elicitation.panels.services.links import renew
from networks.services.load_version import load
from networks.services.targets import set_targets
from tests.support.checklists import ticks
from tests.support.experts import answer, left_for, special_cases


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


def test_the_last_look_shows_a_target_once_the_answers_settle_it(client, home, expert, network, engineer):
    set_targets(engineer, network, ["season", "slippery"])  # No table of the request leads to the first.
    answer(expert, lambda question: [0.1], only=lambda question: question.node == "rain")
    assert client.get(home + "summary/").context["implied"].targets == []
    answer(expert, lambda question: [1])
    page = client.get(home + "summary/")
    (target,) = page.context["implied"].targets
    slips = load(network.latest)["slippery"].rows[:, 0]
    for figure, wet in ((target.outcomes[0].figure, 0.52504), (target.outcomes[0].before, 0.47225)):
        assert float(figure.removesuffix(" in 100")) == pytest.approx(100 * slips @ [wet, 1 - wet], abs=0.06)
    assert "slippery, among all cases" in page.text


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


def test_an_expert_who_refuses_too_much_can_think_again(client, invite, engineer, monkeypatch):
    monkeypatch.setattr("elicitation.experts.pages.form.QUESTIONS", 5)
    home = f"/answer/{renew(engineer, invite(confirmations=[])).secret}/"
    page = client.get(home + "questions/").text
    assert "too many questions" in page
    assert "confirm/?step=" in page


def test_a_question_leads_to_the_shortcuts_for_its_table(client, home, expert):
    step = next(step for card, step in client.get(home + "questions/").context["cards"] if card.title == "wet")
    url = f"{home}confirm/?step={step}"
    client.post(url, ticks(client.get(url), "same_as"))
    assert {question.node for question in left_for(expert)} == {"rain"}
