import pytest
from django.core.exceptions import PermissionDenied

from elicitation.changes.models import Status
from elicitation.review.services import merge_change
from elicitation.review.services.decisions import approve
from elicitation.review.services.merge_change import Blocked, merge
from groundwork.errors import Stale
from networks.services.load_version import load
from tests.support.operations import OVERRULED, SLICKER, set_row
from tests.support.review import blockers, in_review, merged, reread


def test_a_merge_makes_the_next_version_and_closes_the_request(change, owner):
    change = merged(change, owner)
    head = change.network.latest
    assert (change.status, head, head.number, head.message) == (Status.MERGED, change.proposal, 2, "Slicker paths")
    assert load(head)["slippery"].rows[0].tolist() == [0.8, 0.2]


def test_among_several_engineers_nobody_merges_unapproved(change, owner, engineer):
    for user in (owner, engineer):
        with pytest.raises(Blocked, match="other than its author must approve"):
            merge(user, change, change.proposal.digest)


def test_a_viewer_cannot_merge(change, owner, viewer):
    approve(owner, change, change.proposal.digest)
    with pytest.raises(PermissionDenied):
        merge(viewer, change, change.proposal.digest)


def test_a_sole_engineer_merges_alone(alone, owner):
    change = in_review(owner, alone, SLICKER)
    assert merge(owner, change, change.proposal.digest).number == 2


def test_a_sole_engineer_still_acknowledges(alone, owner):
    change = in_review(owner, alone, *OVERRULED)
    with pytest.raises(Blocked, match="must be acknowledged"):
        merge(owner, change, change.proposal.digest)
    merge(owner, change, change.proposal.digest, acknowledged=True)
    assert change.events.last().acknowledged


def test_a_merge_names_the_digest_that_was_seen(alone, owner):
    with pytest.raises(Stale, match="no longer the one that you saw"):
        merge(owner, in_review(owner, alone, SLICKER), "0" * 64)


def test_a_request_read_before_another_merged_cannot_overwrite_it(alone, owner):
    first, second = in_review(owner, alone, SLICKER), in_review(owner, alone, set_row("season", [0.5, 0.5]))
    merged(first)
    with pytest.raises(Stale, match="made for version 1, and the network is at version 2"):
        merge(owner, second, second.proposal.digest)
    assert (blockers(second), reread(second).network.latest) == (["behind"], first.proposal)


def test_merging_twice_makes_one_version(alone, owner):
    change = in_review(owner, alone, SLICKER)
    merged(change)
    with pytest.raises(Stale, match="is merged"):
        merge(owner, change, change.proposal.digest)


def test_a_merge_that_fails_midway_leaves_nothing(alone, owner, monkeypatch):
    change = in_review(owner, alone, SLICKER)
    monkeypatch.setattr(merge_change, "close", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        merged(change)
    change = reread(change)
    assert (change.status, change.proposal.number, change.network.latest.number) == (Status.IN_REVIEW, None, 1)
