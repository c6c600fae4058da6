"""The engineer's page about the answers."""

import re

import pytest

from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.agreement import agreed
from elicitation.panels.tasks import AT_ONCE_QUESTIONS
from elicitation.review.services.propose_change import propose
from tests.support.experts import answer, left_for, special_cases
from tests.support.networks import wide
from tests.support.page_text import on_one_line
from tests.support.review import merged, proposed, reread


@pytest.fixture
def signed_in(client, engineer):
    client.force_login(engineer)
    return client


def test_the_engineers_page_shows_the_cost_then_the_link_then_the_next_step(signed_in, path, change):
    assert "needs 14 numbers, or 4 if" in on_one_line(signed_in.get(path + "answers/"))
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
    signed_in.post(f"{path}assignments/{second.pk}/edit/", {"name": second.name, "weight": 3, "revision": 1})
    assert [0.4] in agreed(change).answers.values()


def test_the_wording_page_sets_the_subject_and_previews(signed_in, path):
    hail = next(
        field.name for field in signed_in.get(path + "answers/wording/").context["form"] if "“hail”" in field.label
    )
    fields = {"subject": "gardens", "title": "Weather", "question": "how many had…", hail: "that had hail"}
    page = on_one_line(signed_in.post(path + "answers/wording/", fields, follow=True))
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
    assert "needs 10,000 numbers" in on_one_line(signed_in.get(url))


def test_a_request_that_is_behind_can_be_rebased_from_its_answers(signed_in, path, change, engineer, owner):
    rebase = f'action="{path}rebase/"'
    assert rebase not in signed_in.get(path + "answers/").text
    renaming = open_change(engineer, change.network, "", [{"op": "rename_node", "node": "wet", "to": "damp"}])
    merged(proposed(renaming), owner)
    assert rebase in signed_in.get(path + "answers/").text


def test_a_request_is_not_offered_for_review_while_its_review_is_being_prepared(
    signed_in, invite, change, path, run_jobs
):
    answer(invite())
    assert "Send for review" in signed_in.get(path + "answers/").text
    propose(change.author, reread(change))
    for address in ("answers/", "answers/?shown=0"):
        page = signed_in.get(path + address).text
        assert "The review is being prepared" in page
        assert "Send for review" not in page
        assert 'hx-trigger="every' in page
    run_jobs()
    assert "It has been sent for review" in signed_in.get(path + "answers/?shown=0").text


def test_the_badge_follows_the_request_without_a_reload(signed_in, invite, change, path):
    answer(invite())
    assert re.search(r'id="request-stage">\s*<span class="badge">Draft', signed_in.get(path + "answers/").text)
    proposed(change)
    polled = signed_in.get(path + "answers/?shown=0").text
    assert re.search(r'id="request-stage" hx-swap-oob="true">\s*<span class="badge info">In review', polled)
