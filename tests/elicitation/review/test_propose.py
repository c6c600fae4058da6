import pytest
from django.core.exceptions import PermissionDenied

from elicitation.changes.models import Status
from elicitation.changes.services.open_change import open_change
from elicitation.review.services import propose_change
from elicitation.review.services.propose_change import NotReady, propose
from elicitation.review.services.request_status import RequestStatus
from jobs.services import allowed
from networks.models import Constraint
from networks.services.load_version import load
from tests.support.operations import SLICKER, integrate, set_row
from tests.support.review import blockers, edited, in_review, proposed, reread


def test_a_proposal_is_stored_with_its_consequences_and_leaves_the_network_alone(change):
    assert (change.status, change.proposal.number, change.network.latest.number) == (Status.IN_REVIEW, None, 1)
    assert load(change.proposal)["slippery"].rows[0].tolist() == [0.8, 0.2]
    assert [node.name for node in change.proposal.own_nodes.all()] == ["slippery"]
    assert [movement.node for movement in RequestStatus(change).consequences.marginals.nodes] == ["slippery"]


def test_a_new_node_gets_a_place_and_the_others_keep_theirs(network, engineer):
    change = in_review(engineer, network, {"op": "add_node", "node": "act", "kind": "decision", "outcomes": ["a", "b"]})
    assert load(change.proposal)["act"].position
    assert [node.name for node in change.proposal.own_nodes.all()] == ["act"]


def test_missing_answers_are_named_and_start_no_job(network, engineer, run_jobs):
    change = open_change(engineer, network, "Again", [{"op": "reassess", "node": "slippery"}])
    with pytest.raises(NotReady, match="no answer yet to 2 of 2 questions"):
        propose(engineer, change)
    assert run_jobs() == []


def test_a_viewer_may_watch_the_job_but_neither_start_nor_cancel_it(network, engineer, viewer, outsider):
    change = open_change(engineer, network, "Slicker", [SLICKER])
    with pytest.raises(PermissionDenied):
        propose(viewer, change)
    job = propose(engineer, change)
    asked = [(viewer, "see"), (viewer, "cancel"), (outsider, "see"), (engineer, "cancel")]
    assert [allowed(user, job, action) for user, action in asked] == [True, False, False, True]


def test_sending_twice_starts_one_job(network, engineer, run_jobs):
    change = open_change(engineer, network, "Slicker", [SLICKER])
    assert propose(engineer, change) == propose(engineer, change)
    (job,) = run_jobs()
    assert propose(engineer, reread(change)) == job


def test_sending_an_edited_request_cancels_the_job_for_the_old_one(
    network, engineer, django_capture_on_commit_callbacks
):
    change = open_change(engineer, network, "Slicker", [SLICKER])
    old = propose(engineer, change)
    with django_capture_on_commit_callbacks(execute=True):
        new = propose(engineer, edited(change, set_row("season", [0.5, 0.5])))
    old.refresh_from_db()
    assert (old.status, RequestStatus(reread(change)).job) == ("cancelled", new)


def test_an_edit_during_the_job_keeps_its_result_out(network, engineer, run_jobs, monkeypatch):
    change = open_change(engineer, network, "Slicker", [SLICKER])

    def edit_meanwhile(value):
        edited(change, set_row("season", [0.5, 0.5]))
        return value

    monkeypatch.setattr(propose_change, "laid_out_and_planned", edit_meanwhile)
    propose(engineer, change)
    (job,) = run_jobs()
    assert job.error["code"] == "stale"
    assert (reread(change).proposal, network.versions.count(), RequestStatus(reread(change)).job) == (None, 1, None)


def test_superseded_proposals_and_their_constraints_are_deleted(network, engineer):
    change = in_review(engineer, network, integrate(["season"], [0.5, 0.5]))
    for p in (0.4, 0.3):
        change = proposed(edited(change, integrate(["season"], [p, 1 - p])))
    assert (network.versions.count(), Constraint.objects.count()) == (2, 1)
    assert load(change.proposal).constraints[0].table.tolist() == [0.3, 0.7]


def test_a_conflict_fails_the_job_with_its_constraints_and_stores_nothing(network, engineer, run_jobs):
    clash = [integrate(["season"], [0.5, 0.5], "A"), integrate(["season"], [0.2, 0.8], "B")]
    change = open_change(engineer, network, "Both", clash)
    propose(engineer, change)
    run_jobs()
    error = RequestStatus(reread(change)).job.error
    assert (error["code"], error["detail"]["constraints"]) == ("conflict", ["A", "B"])
    assert (reread(change).status, network.versions.count()) == (Status.DRAFT, 1)


def test_a_fit_keeps_its_report(network, engineer):
    status = RequestStatus(in_review(engineer, network, integrate(["season", "sprinkler"], [0.4, 0.1, 0.1, 0.4])))
    assert status.review.report["incident"]["inconsistent"] == ["Survey"]
    assert status.consequences.refit.moved


def test_an_inexact_operation_says_what_it_loses(network, engineer):
    change = in_review(engineer, network, {"op": "remove_arc", "parent": "wet", "child": "slippery"})
    (loss,) = RequestStatus(change).consequences.losses
    assert loss.bits > 0.1
    assert "no longer depends" in loss.words


def test_a_request_that_changes_nothing_cannot_merge(network, engineer):
    there, back = ({"op": "rename_node", "node": a, "to": b} for a, b in [("wet", "damp"), ("damp", "wet")])
    assert blockers(in_review(engineer, network, there, back)) == ["no_change"]


def test_a_job_that_ends_while_a_page_is_being_made_shows_its_proposal(network, engineer, run_jobs):
    change = open_change(engineer, network, "Even", [set_row("season", [0.5, 0.5])])
    propose(engineer, change)
    run_jobs()
    assert change.proposal is None
    assert RequestStatus(change).consequences
