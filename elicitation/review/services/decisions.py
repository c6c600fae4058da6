"""What a reviewer can do: comment, approve, request changes, waive a failing saved case, or reject.

A decision names the digest of the proposed network that its maker saw, and is refused if that has changed in
more than its layout.
"""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.models import User
from accounts.services import audit
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.services.lifecycle import close, update
from elicitation.core.comparison.place import Place
from elicitation.panels.services.rounds import send_back
from elicitation.review.models import Act, Event
from elicitation.review.services.notifications import notify_of_comment, notify_of_decision
from elicitation.review.services.places import describe
from elicitation.review.services.request_status import RequestStatus
from groundwork import limits
from groundwork.errors import Error, Stale
from groundwork.shapes import Name, Shape, Text, parse
from groundwork.wording import row_name
from networks.models import Role
from networks.services.access import require


class RowReference(Shape):
    """A row of the proposed network, with an outcome for each of its node's parents."""

    node: Name
    given: dict[Name, Name] = {}

    def __str__(self) -> str:
        return row_name(self.node, self.given)


def add_comment(user: User, change: ChangeRequest, comment: str, place: Place | None = None) -> Event:
    """Comment on the request, or on a node, an arc or a row of the network that it changes."""
    require(user, change.network_id, Role.ENGINEER)
    _check(comment, "A comment cannot be empty.")
    about = {"place": place.model_dump(), "place_words": describe(change, place)} if place else {}
    with transaction.atomic():
        update(change)
        event = change.events.create(actor=user, act=Act.COMMENTED, comment=comment, **about)
        notify_of_comment(event)
    return event


def approve(user: User, change: ChangeRequest, digest: str, acknowledged: bool = False, comment: str = "") -> Event:
    require(user, change.network_id, Role.ENGINEER)
    if user.pk == change.author_id:
        raise PermissionDenied("You opened this change request, so you cannot approve it.")
    _check(comment)
    status = RequestStatus(change)
    with transaction.atomic():
        lock_proposal(change, digest)
        if change.status == Status.CHANGES_REQUESTED:
            raise Stale("Changes were requested, so this must be sent for review again before it can be approved.")
        if status.to_acknowledge and not acknowledged:
            raise Error(f"{status.to_acknowledge} Look at that in the review, and acknowledge it to approve.")
        acknowledged = bool(status.to_acknowledge)
        return _decide(user, change, Act.APPROVED, digest=digest, comment=comment, acknowledged=acknowledged)


@transaction.atomic
def request_changes(user: User, change: ChangeRequest, digest: str, comment: str, rows: object = ()) -> Event:
    """Ask the author for changes. `rows`, a list of `RowReference`, go back to the experts who answered them."""
    require(user, change.network_id, Role.ENGINEER)
    _check(comment, "Say what should change.")
    sent: list[RowReference] = parse(list[RowReference], rows, "The rows to send back")
    lock_proposal(change, digest, status=Status.CHANGES_REQUESTED)
    if sent:
        send_back(user, change, [(row.node, row.given) for row in sent], comment)
    return _decide(
        user, change, Act.REQUESTED_CHANGES, digest=digest, comment=comment, rows=[dict(row) for row in sent]
    )


def waive(user: User, change: ChangeRequest, digest: str, case: int, reason: str) -> Event:
    """Let one failing case pass, as it is now and for this proposed network alone."""
    require(user, change.network_id, Role.ENGINEER)
    _check(reason, "Give the reason for waiving the case.")
    result = next((result for result in RequestStatus(change).cases if result.id == case), None)
    with transaction.atomic():
        lock_proposal(change, digest)
        if result is None:
            raise Error("The network has no such saved case.")
        if result.after.passed:
            raise Error(f'The saved case "{result.name}" passes, so there is nothing to waive.')
        which = {"case": result.id, "case_revision": result.revision, "case_name": result.name}
        return _decide(user, change, Act.WAIVED, digest=digest, comment=reason, **which)


@transaction.atomic
def reject(user: User, change: ChangeRequest, comment: str = "") -> Event:
    require(user, change.network_id, Role.ENGINEER)
    _check(comment)
    close(user, change, Status.REJECTED)
    event = change.events.create(actor=user, act=Act.REJECTED, comment=comment)
    notify_of_decision(event)
    return event


def record_overruling(user: User | None, change: ChangeRequest, overlaps: Sequence[str]) -> None:
    """Note in the discussion what a rebase overruled, if anything. Call it inside the rebase's transaction."""
    if overlaps:
        change.events.create(actor=user, act=Act.OVERRULED, comment="\n".join(overlaps))


def lock_proposal(change: ChangeRequest, digest: str, **fields: Any) -> None:
    """Lock the request for the rest of the transaction, if its proposal is the one with this digest, but for layout."""
    update(change, {"proposal": change.proposal_id}, **fields)
    status = RequestStatus(change)
    if change.proposal is None and status.job and status.job.is_active:
        raise Stale("The review is being prepared again. Retry in a moment.")
    if change.proposal is None:
        raise Stale("This change request has no proposal to decide on. Send it for review first.")
    if digest not in status.digests:
        raise Stale("The proposed network is no longer the one that you saw. Review it again.")


def _decide(user: User, change: ChangeRequest, act: Act, **fields: Any) -> Event:
    detail = f'"{fields["case_name"]}" in {change}' if act is Act.WAIVED else str(change)
    audit.record(user, act.label, detail, network=change.network_id)
    event = change.events.create(actor=user, act=act, **fields)
    notify_of_decision(event)
    return event


def _check(comment: str, if_empty: str = "") -> None:
    if if_empty and not comment.strip():
        raise Error(if_empty)
    if len(comment) > limits.COMMENT_LENGTH:
        raise Error(f"The comment has {len(comment):,} characters, and the limit is {limits.COMMENT_LENGTH:,}.")
    parse(Text, comment, "The comment")
