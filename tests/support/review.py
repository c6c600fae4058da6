"""Taking a change request through review, for tests of what comes after."""

from django.urls import reverse

from elicitation.changes.services.lifecycle import change_for
from elicitation.changes.services.open_change import open_change, store_edit
from elicitation.review.services.decisions import approve
from elicitation.review.services.merge_change import merge
from elicitation.review.services.propose_change import propose
from elicitation.review.services.request_status import RequestStatus
from tests.support.jobs import run_pending


def reread(change):
    """The request as a new page or call would find it."""
    return change_for(change.author, change.network_id, change.number)


def edited(change, *operations):
    store_edit(change.author, change, reread(change).revision, operations=list(operations))
    return reread(change)


def proposed(change):
    job = propose(change.author, reread(change))
    run_pending()
    job.refresh_from_db()
    assert job.error is None, job.error
    return reread(change)


def in_review(user, network, *operations, title="A change"):
    """A request for operations that need no answers, with its proposal."""
    network.refresh_from_db()
    return proposed(open_change(user, network, title, operations))


def merged(change, approver=None):
    """Merges a proposed request. A network with several engineers needs `approver`."""
    change = reread(change)
    if approver:
        approve(approver, change, change.proposal.digest, acknowledged=True)
    merge(change.author, change, change.proposal.digest, acknowledged=True)
    return reread(change)


def blockers(change):
    return [blocker.code for blocker in RequestStatus(reread(change)).blockers]


def address(change, name="detail"):
    return reverse(f"review:{name}", args=[change.network_id, change.number])
