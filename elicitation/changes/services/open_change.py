"""Opening, editing and withdrawing a change request. Operations that cannot be done leave it as it was."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, Max
from django.utils.text import Truncator

from accounts.models import User
from accounts.services import audit
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.services.cached_plan import plan_on
from elicitation.changes.services.learning import with_records_named
from elicitation.changes.services.lifecycle import close, drop_proposal, update
from elicitation.core.operations.rows import Reassess
from elicitation.core.plan import Plan
from groundwork.limits import NAME_LENGTH
from groundwork.wording import listed
from networks.models import Network, Role, Version
from networks.services.access import require
from networks.services.locking import lock


def open_change(
    user: User,
    network: Network,
    title: str,
    operations: Sequence[Any],
    reason: str = "",
    base: Version | None = None,
    restores: int | None = None,
) -> ChangeRequest:
    require(user, network.pk, Role.ENGINEER)
    base = base or network.latest
    plan = plan_on(base, operations := with_records_named(base, operations))
    title = Truncator(title).chars(NAME_LENGTH) or _default_title(plan)
    with transaction.atomic():
        # Those who open a request at once take their numbers in turn.
        lock(network.pk)
        number = network.changes.aggregate(last=Max("number", default=0))["last"] + 1
        change = network.changes.create(
            number=number,
            title=title,
            reason=reason,
            author=user,
            base=base,
            operations=list(operations),
            restores=restores,
        )
        audit.record(user, "opened a change request", str(change), network=network.pk)
    return change


def store_edit(
    user: User, change: ChangeRequest, revision: int | None = None, inputs: int | None = None, **fields: Any
) -> None:
    """Store any of `title`, `reason` and `operations`, if the request is still at `revision` and at `inputs`.

    This asks nobody about answers that the edit puts out of use. Views call `revise_change`, which does.
    """
    require_author(user, change)
    write = update
    if fields.get("operations", change.operations) != change.operations:
        fields["operations"] = with_records_named(change.base, fields["operations"], change.operations)
    if fields.get("operations", change.operations) != change.operations:
        plan, write = plan_on(change.base, fields["operations"]), drop_proposal
        if change.title == _default_title(plan_on(change.base, change.operations)):
            fields = {"title": _default_title(plan)} | fields
    unchanged = {"revision": revision or change.revision} | ({"inputs": inputs} if inputs else {})
    write(change, unchanged, revision=F("revision") + 1, **fields)


def withdraw(user: User, change: ChangeRequest) -> None:
    require_author(user, change)
    close(user, change, Status.WITHDRAWN)


def require_author(user: User, change: ChangeRequest) -> None:
    """Refuse anyone but the request's author. An approval would mean little if a reviewer could edit the request."""
    require(user, change.network_id, Role.ENGINEER)
    if user.pk != change.author_id:
        raise PermissionDenied(f"Only {change.author}, who opened this change request, can edit it.")


def _default_title(plan: Plan) -> str:
    """The title of a request that was given none. Experts read it, so it calls nodes by their titles."""
    known = {**plan.working_copy.network.nodes, **plan.base.nodes}

    def label(name: str) -> str:
        return known[name].label if name in known else name

    named = [
        {key: label(name) for key in ("node", "parent", "child") if (name := getattr(operation, key, None))}
        for operation in plan.operations
    ]
    nodes = dict.fromkeys(label for found in named for label in found.values())
    # The numbers that are typed for a new node or outcome are part of that change.
    if named and all(
        operation.op == "set_rows" and found["node"] in named[0].values()
        for operation, found in zip(plan.operations[1:], named[1:], strict=True)
    ):
        first = plan.operations[0].model_copy(update=named[0])
        if isinstance(first, Reassess):
            given = {label(name): plan.base[name].label_of(outcome) for name, outcome in first.given.items()}
            first = first.model_copy(update={"given": given})
        title = str(first).partition("; ")[0]
    else:
        verb = "Add" if nodes.keys().isdisjoint(node.label for node in plan.base) else "Change"
        title = f"{verb} {listed(nodes, most=3)}" if nodes else "A new change"
    return Truncator(title).chars(NAME_LENGTH)
