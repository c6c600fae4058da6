"""Finding, updating and closing change requests. Every write is refused unless the request is still open."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Case, F, QuerySet, Value, When
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from accounts.services import audit
from elicitation.changes.models import OPEN, ChangeRequest, Status
from elicitation.changes.signals import change_closed_unmerged
from groundwork.errors import Stale
from networks.models import Role
from networks.services.access import require

_CLOSING = {Status.MERGED: "merged", Status.REJECTED: "rejected", Status.WITHDRAWN: "withdrew"}


def change_for(user: User, network_id: UUID, number: int, role: Role = Role.VIEWER) -> ChangeRequest:
    """The change request with this number, if the user has at least `role` in its network."""
    require(user, network_id, role)
    changes = ChangeRequest.objects.select_related("network__head", "base__network", "author", "proposal__network")
    return get_object_or_404(changes, network_id=network_id, number=number)


def listed_changes() -> QuerySet[ChangeRequest]:
    """Change requests with what a list shows of each, and without their operations, which may be large."""
    changes = ChangeRequest.objects.select_related("network", "author", "base", "proposal")
    return changes.defer("operations", "base__import_report")


def update(change: ChangeRequest, provided: dict[str, Any] | None = None, **fields: Any) -> None:
    """Set `fields`, if the request is open and still matches `provided`.

    Inside a transaction this also locks the request, so a merge and a late answer cannot pass each other.
    """
    still = ChangeRequest.objects.filter(pk=change.pk, status__in=OPEN, **provided or {})
    updated = still.update(updated_at=timezone.now(), **fields)
    change.refresh_from_db(fields=["status", "updated_at", *fields])
    if not change.is_open and not updated:
        raise Stale(f"This change request is {change.get_status_display().lower()}, so it can no longer change.")
    if not updated:
        raise Stale("This change request has changed since you read it. Look at it again, then retry.")


def drop_proposal(change: ChangeRequest, provided: dict[str, Any] | None = None, **fields: Any) -> None:
    """Drop the request's proposal. Call this first in any transaction that alters its operations, base or answers."""
    status = Case(When(status=Status.IN_REVIEW, then=Value(Status.DRAFT)), default=F("status"))
    update(change, provided, inputs=F("inputs") + 1, proposal=None, status=status, **fields)


@transaction.atomic
def close(user: User, change: ChangeRequest, status: Status, provided: dict[str, Any] | None = None) -> None:
    update(change, provided, status=status, closed_by=user)
    audit.record(user, f"{_CLOSING[status]} a change request", str(change), network=change.network_id)
    if status != Status.MERGED:
        change_closed_unmerged.send(ChangeRequest, change=change)
