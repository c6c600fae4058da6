from dataclasses import replace

import pytest

from elicitation.review.services.decisions import approve, waive
from elicitation.review.services.merge_change import Blocked, merge
from elicitation.review.services.request_status import RequestStatus
from groundwork.errors import Error
from networks.services.saved_cases import delete_case, results_on, save_case
from tests.support.operations import set_row
from tests.support.review import blockers, edited, in_review, merged, proposed, reread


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
