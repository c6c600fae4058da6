import pytest
from django.core.exceptions import PermissionDenied

from accounts.services import audit
from elicitation.changes.models import Status
from elicitation.review.services.decisions import add_comment, approve, reject, request_changes
from groundwork import limits
from groundwork.errors import Error, Stale
from tests.support.review import blockers, proposed, reread


def test_requested_changes_block_the_merge_and_withdraw_an_approval(change, owner):
    digest = change.proposal.digest
    approve(owner, change, digest)
    request_changes(owner, change, digest, "Too slick")
    assert blockers(change) == ["changes_requested"]
    with pytest.raises(Stale, match="sent for review again"):
        approve(owner, change, digest)
    assert blockers(proposed(change)) == ["objection"]


def test_a_row_that_nobody_answered_cannot_be_sent_back_and_nothing_is_stored(change, owner):
    with pytest.raises(Error, match="Nobody answered"):
        request_changes(owner, change, change.proposal.digest, "Why?", [{"node": "season"}])
    assert (reread(change).status, change.events.count()) == (Status.IN_REVIEW, 1)


def test_a_rejected_request_is_closed_for_good(change, owner):
    reject(owner, change, "Not needed")
    assert blockers(change) == ["closed"]
    assert audit.of_network(change.network_id).filter(action__contains="rejected", actor=owner).exists()
    with pytest.raises(Stale, match="rejected"):
        add_comment(owner, change, "And yet")


def test_the_timeline_keeps_its_order(change, owner, engineer):
    add_comment(owner, change, "Where is this from?")
    add_comment(engineer, change, "A survey")
    approve(owner, change, change.proposal.digest)
    assert [str(event) for event in change.events.all()] == [
        "engineer sent this for review",
        "owner commented",
        "engineer commented",
        "owner approved",
    ]


@pytest.mark.parametrize(
    "comment", [" ", "a\x00b", "x" * (limits.COMMENT_LENGTH + 1)], ids=["empty", "control", "long"]
)
def test_a_bad_comment_is_refused(change, owner, comment):
    with pytest.raises(Error, match="comment"):
        add_comment(owner, change, comment)


def test_a_viewer_decides_nothing(change, viewer):
    for act in (add_comment, reject, lambda *given: request_changes(*given, "Too slick")):
        with pytest.raises(PermissionDenied):
            act(viewer, change, change.proposal.digest)
