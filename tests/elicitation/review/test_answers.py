"""Where review meets the experts' answers."""

import pytest

from elicitation.changes.models import Status
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.save_answers import submit
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.stop_early import accept_fillers, stop_early
from elicitation.review.services.decisions import request_changes
from elicitation.review.services.request_status import RequestStatus
from networks.services.load_version import load
from networks.services.saved_cases import results_on
from tests.support import oracle
from tests.support.experts import afresh, answer, answer_all, left_for, special_cases
from tests.support.operations import SPLIT
from tests.support.review import address, blockers, merged, proposed, reread


@pytest.fixture
def asking(network, engineer):
    return open_change(engineer, network, "Again", [{"op": "reassess", "node": "slippery"}])


@pytest.fixture
def hand_in(django_capture_on_commit_callbacks, run_jobs):
    def hand_in(assignment):
        with django_capture_on_commit_callbacks(execute=True):
            submit(afresh(assignment))
        run_jobs()

    return hand_in


def test_the_last_expert_to_submit_sends_it_for_review(asking, engineer, hand_in):
    first, second = (answer_all(engineer, asking, numbers=lambda _, p=p: [p], name=f"{p}") for p in (0.2, 0.4))
    hand_in(first)
    assert reread(asking).status == Status.DRAFT
    hand_in(second)
    assert reread(asking).status == Status.IN_REVIEW
    assert load(reread(asking).proposal)["slippery"].rows[:, 0] == pytest.approx([0.3, 0.3])


def test_a_revised_answer_makes_the_proposal_lapse(asking, engineer):
    answer_all(engineer, asking)
    proposed(asking)
    answer_all(engineer, asking, name="A latecomer")
    assert blockers(asking) == ["not_proposed"]


def test_a_row_goes_back_to_its_expert_and_returns_for_review(asking, engineer, owner, hand_in):
    expert = answer_all(engineer, asking)
    change = proposed(asking)
    request_changes(owner, change, change.proposal.digest, "Too high", [{"node": "slippery", "given": {"wet": "no"}}])
    assert [question.given for question in left_for(expert)] == [{"wet": "no"}]
    assert (blockers(change), reread(change).proposal) == (["changes_requested"], None)
    answer(expert, lambda _: [0.01])
    hand_in(expert)
    assert load(reread(change).proposal)["slippery"].rows[:, 0].tolist() == [0.5, 0.01]
    assert blockers(change) == ["approval"]


def test_the_page_says_who_answered_what_also_after_the_merge(client, asking, engineer, owner, viewer):
    answer_all(engineer, asking, name="<i>Simulated</i>", confidence="sure", comment="From <b>memory")
    merged(proposed(asking), owner)
    client.force_login(viewer)
    text = client.get(address(asking)).text
    assert text.count("&lt;i&gt;Simulated&lt;/i&gt;</strong>: yes 0.5") == 2
    assert all(words in text for words in ("(sure)", "From &lt;b&gt;memory", "row=1&amp;version=2"))
    assert "Send back" not in text


def test_stopping_early_shows_the_fillers_and_a_bound_for_each_case(guard, network, engineer):
    change = open_change(engineer, network, "Again", [{"op": "reassess", "node": "wet"}])
    rare = {"rain": "heavy", "sprinkler": "on"}
    answer(assign(engineer, change, "Simulated expert"), only=lambda question: question.given != rare)
    stop_early(engineer, reread(change), 0.1)
    found = RequestStatus(proposed(change)).consequences
    assert [(table.node, table.accepted) for table in found.fillers] == [("wet", 1)]
    # The open row is reached with 0.15 * 0.25, and no answer is further than a half from its filler.
    prior = 0.15 * 0.25 * 0.5
    wet = oracle.marginal(load(reread(change).proposal), ["wet"]).min()
    assert [bound.bound for bound in found.bounds] == pytest.approx([prior, prior / wet, prior / 0.5])


@pytest.mark.parametrize("is_asked", [True, False])
def test_an_accepted_filler_is_not_called_an_early_stop(client, network, engineer, is_asked):
    change = open_change(engineer, network, "Again", [{"op": "reassess", "node": "wet"}])
    rare, expert = {"rain": "heavy", "sprinkler": "on"}, assign(engineer, change, "Simulated expert")
    answer(expert, only=lambda question: question.given != rare)
    if is_asked:
        answer(expert, lambda _: None, unknown=True)
        accept_fillers(engineer, reread(change), agreed(change).unknown)
    else:
        stop_early(engineer, reread(change), 0.1)
    client.force_login(engineer)
    text = client.get(address(proposed(change))).text
    assert ("How much the fillers could matter" in text, "stopped early" in text) == (is_asked, not is_asked)


def test_review_names_the_experts_who_are_awaited(api, client, asking, engineer):
    answer(assign(engineer, asking, "Ann"), only=lambda question: question.given == {"wet": "no"})
    client.force_login(engineer)
    (sentence,) = api(engineer).get(f"/api/v1{address(asking)}").data["awaited"]
    assert (sentence.startswith("Ann owes 1 answer"), sentence in client.get(address(asking)).text) == (True, True)


def test_a_merge_carries_a_saved_case_through_a_split(guard, network, engineer, owner):
    change = open_change(engineer, network, "Finer", [SPLIT])
    answer_all(engineer, change, special_cases(change), lambda _: [0.35])
    (result,) = results_on(merged(proposed(change), owner).proposal)
    assert (result.case.evidence, result.verdict.passed) == ({"wet": ("damp", "soaked")}, True)


def test_rest_says_who_answered_each_row(api, asking, engineer, viewer):
    answer_all(engineer, asking, comment="From memory")
    rows = api(viewer).get(f"/api/v1{address(proposed(asking))}rows/", {"node": "slippery"}).json()["results"]
    said = [(a["name"], a["outcomes"], a["numbers"], a["comment"]) for row in rows for a in row["answers"]]
    assert said == [("Simulated expert", ["yes"], [0.5], "From memory")] * 2
