"""Opening and editing a change request. Operations that cannot be done leave it as it was."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, Max
from django.utils.text import Truncator

from accounts import audit
from accounts.models import User
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.plans import plan_on
from elicitation.changes.services import close, inputs_changed, update
from elicitation.core.operations import read_operations
from groundwork.limits import NAME_LENGTH
from networks.models import Network, Role, Version
from networks.services.access import require


def open_change(
    user: User, network: Network, title: str, operations: Sequence[Any], reason: str = "", base: Version | None = None
) -> ChangeRequest:
    require(user, network.pk, Role.ENGINEER)
    base = base or network.latest
    plan_on(base, operations)
    title = Truncator(title or describe(operations)).chars(NAME_LENGTH)
    with transaction.atomic():
        # Writing to the network's row makes those who open a request at once take their numbers in turn.
        Network.objects.filter(pk=network.pk).update(revision=F("revision"))
        number = network.changes.aggregate(last=Max("number", default=0))["last"] + 1
        change = network.changes.create(
            number=number, title=title, reason=reason, author=user, base=base, operations=list(operations)
        )
        audit.record(user, "change request opened", str(change), network=network.pk)
    return change


def describe(operations: Sequence[Any]) -> str:
    """A title for a request that was given none."""
    return str(next(iter(read_operations(operations)), "A new change"))


def edit_change(user: User, change: ChangeRequest, revision: int | None = None, **fields: Any) -> None:
    """Set any of `title`, `reason` and `operations`, if the request is still at `revision`."""
    require_author(user, change)
    write = update
    if fields.get("operations", change.operations) != change.operations:
        plan_on(change.base, fields["operations"])
        write = inputs_changed
    write(change, {"revision": revision or change.revision}, revision=F("revision") + 1, **fields)


def withdraw(user: User, change: ChangeRequest) -> None:
    require_author(user, change)
    close(user, change, Status.WITHDRAWN)


def require_author(user: User, change: ChangeRequest) -> None:
    """Somebody other than the author approves, which would mean little if they could rewrite the request first."""
    require(user, change.network_id, Role.ENGINEER)
    if user.pk != change.author_id:
        raise PermissionDenied(f"Only {change.author}, who opened this change request, can edit it.")
