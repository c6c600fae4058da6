from dataclasses import replace

import pytest

from elicitation.drafting.services.rebase_change import rebase_change
from elicitation.review.services.decisions import approve, waive
from elicitation.review.services.merge_change import Blocked, merge
from elicitation.review.services.request_status import RequestStatus
from elicitation.review.services.saved_cases import case_edits
from groundwork.errors import Error
from networks.core.saved_cases import Case
from networks.services.saved_cases import DELETED, EDITED, delete_case, results_on, save_case
from tests.support.operations import SLICKER, set_row
from tests.support.review import address, blockers, edited, in_review, merged, proposed, reread


def expecting(owner, network, guard, low, high):
    return save_case(owner, network, replace(results_on(network.latest)[0].case, range=(low, high)), guard)


def test_a_failing_case_blocks_until_it_is_waived_with_a_reason(guard, change, owner):
    (case,) = RequestStatus(change).cases
    assert (case.before.probability, case.after.probability) == pytest.approx((0.35, 0.8))
    assert blockers(change) == ["failing_case", "approval"]
    with pytest.raises(Error, match="reason"):
        waive(owner, change, change.proposal.digest, guard.pk, " ")
    waive(owner, change, change.proposal.digest, guard.pk, "The paths were relaid")
    assert merged(change, owner).proposal.number == 2


def test_a_failing_case_blocks_until_it_is_updated(guard, change, network, owner):
    guard = expecting(owner, network, guard, 0.7, 0.9)
    assert blockers(change) == ["approval"]
    with pytest.raises(Error, match="passes"):
        waive(owner, change, change.proposal.digest, guard.pk, "No need")


def test_reviewers_see_what_a_case_said_before_it_was_updated(client, api, guard, change, network, engineer, owner):
    expecting(engineer, network, guard, 0, 1)
    said = "which said: given wet = yes, slippery = yes should be between 30% and 40%."
    client.force_login(owner)
    attention, verdict = client.get(address(change)).text.split('id="verdict-title"')
    assert "Saved cases were edited or deleted" in attention
    assert f"engineer edited a saved case, &quot;Wet paths&quot;, {said}" in verdict
    (edit,) = api(owner).get(f"/api/v1/networks/{network.pk}/changes/1/review/").json()["case_edits"]
    assert (edit["actor"], edit["action"], edit["detail"]) == ("engineer", EDITED, f'"Wet paths", {said}')


def test_a_case_that_was_deleted_before_the_request_shows_in_it_and_in_no_later_one(guard, network, engineer, owner):
    delete_case(engineer, guard)
    first = merged(in_review(engineer, network, SLICKER), owner)
    second = in_review(engineer, network, set_row("season", [0.9, 0.1]))
    assert case_edits(second) == []
    delete_case(owner, save_case(owner, network, Case("Dry", {}, "season", ("dry",))))
    assert [[edit.actor for edit in case_edits(change)] for change in (first, second)] == [[engineer], [owner]]


def test_a_rebase_hides_no_edit_of_a_case(guard, change, network, engineer, owner):
    delete_case(engineer, guard)
    merged(in_review(owner, network, set_row("season", [0.9, 0.1])), engineer)
    rebase_change(engineer, reread(change))
    assert reread(change).base.number == 2
    assert [edit.action for edit in case_edits(reread(change))] == [DELETED]


def test_a_case_saved_after_the_approval_still_blocks(change, owner, request):
    approve(owner, change, change.proposal.digest)
    request.getfixturevalue("guard")
    with pytest.raises(Blocked, match='"Wet paths" fails'):
        merge(owner, change, change.proposal.digest)


def test_a_waiver_is_for_one_proposal(guard, change, owner):
    waive(owner, change, change.proposal.digest, guard.pk, "The paths were relaid")
    assert "failing_case" in blockers(proposed(edited(change, set_row("slippery", [0.99, 0.01], wet="yes"))))


def test_a_waiver_is_for_the_case_as_it_was(guard, change, network, owner):
    waive(owner, change, change.proposal.digest, guard.pk, "The paths were relaid")
    expecting(owner, network, guard, 0, 0.1)
    assert "failing_case" in blockers(change)


def test_a_case_whose_node_is_removed_fails(guard, network, engineer):
    (case,) = RequestStatus(in_review(engineer, network, {"op": "remove_node", "node": "wet"})).cases
    assert case.after.reason == 'The node "wet" is gone.'


def test_a_merge_carries_cases_and_keeps_their_results_as_the_record(guard, network, engineer, owner):
    rename = {"op": "rename_node", "node": "slippery", "to": "slick"}
    one = {"op": "merge_outcomes", "node": "slick", "outcomes": ["yes", "no"], "into": "any"}
    change = in_review(engineer, network, rename, one)
    waive(owner, change, change.proposal.digest, guard.pk, "Nobody measures this")
    change = merged(change, owner)
    assert "merged" in results_on(change.proposal)[0].verdict.reason
    delete_case(owner, change.network.cases.get())
    assert [case.name for case in RequestStatus(reread(change)).cases] == ["Wet paths"]
