import pytest
from django.core.exceptions import PermissionDenied

from elicitation.drafting.services.inbox import inbox
from elicitation.review.services.decisions import approve
from groundwork.errors import Error, Stale
from networks.models import Role
from tests.support.operations import OVERRULED, set_row
from tests.support.review import blockers, edited, in_review, proposed


def awaiting_review(user):
    return [item.status.change for item in inbox(user) if item.task == "review"]


def test_another_engineer_approves(change, owner):
    assert (blockers(change), awaiting_review(owner)) == (["approval"], [change])
    approve(owner, change, change.proposal.digest)
    assert (blockers(change), awaiting_review(owner)) == ([], [])


def test_neither_the_author_nor_a_viewer_approves(change, engineer, viewer):
    for user in (engineer, viewer):
        assert not awaiting_review(user)
        with pytest.raises(PermissionDenied):
            approve(user, change, change.proposal.digest)


def test_an_approval_lapses_when_the_proposal_changes(change, owner):
    seen = change.proposal.digest
    approve(owner, change, seen)
    change = proposed(edited(change, set_row("season", [0.5, 0.5])))
    assert (blockers(change), awaiting_review(owner)) == (["approval"], [change])
    with pytest.raises(Stale, match="no longer the one that you saw"):
        approve(owner, change, seen)


def test_an_approval_cannot_land_on_a_request_edited_since_it_was_read(change, owner):
    edited(proposed(change), set_row("season", [0.5, 0.5]))
    with pytest.raises(Stale):
        approve(owner, change, change.proposal.digest)


def test_an_approval_stops_counting_when_its_maker_is_no_longer_an_engineer(change, network, owner, viewer):
    network.memberships.filter(user=viewer).update(role=Role.ENGINEER)
    approve(viewer, change, change.proposal.digest)
    assert blockers(change) == []
    network.memberships.filter(user=viewer).update(role=Role.VIEWER)
    assert blockers(change) == ["approval"]


def test_moved_answers_must_be_acknowledged(network, engineer, owner):
    change = in_review(engineer, network, *OVERRULED)
    assert blockers(change) == ["approval", "acknowledgement"]
    with pytest.raises(Error, match="acknowledge"):
        approve(owner, change, change.proposal.digest)
    approve(owner, change, change.proposal.digest, acknowledged=True)
    assert blockers(change) == []
