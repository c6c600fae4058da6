"""The constraints of a change request: moving entered ones into it, editing them there, and giving them back.

They live in its `integrate` operations, in the names that hold once all its other operations are done.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from accounts.models import User
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.cached_plan import plan_on
from elicitation.changes.services.open_change import open_change
from elicitation.changes.signals import change_closed_unmerged
from elicitation.drafting.services.revise_change import revise_change
from groundwork.errors import Error, Stale
from groundwork.shapes import Json
from groundwork.wording import quoted
from integration.core.methods import method_named
from integration.services.entered_constraints import discard, entered_by, fingerprint, restore
from integration.services.sheets import reading_kind
from jobs.models import Job
from networks.core.carried_constraints import carried_constraint
from networks.core.constraint import Constraint
from networks.core.constraint_json import read_constraints, write_constraints
from networks.core.constraint_keys import from_keys, keys_of
from networks.core.network import Network as NetworkValue
from networks.models import Network
from networks.services.load_version import load


def drafted(change: ChangeRequest) -> NetworkValue:
    """The nodes, constraints and method that the request would leave the network with."""
    plan = plan_on(change.base, change.operations)
    return replace(plan.working_copy.network, constraints=plan.constraints, method=plan.method)


def stated_in(operations: Sequence[Json]) -> list[Json]:
    """The constraints that these operations integrate. Of two with one name, the later counts."""
    stated = (found for operation in operations for found in operation.get("constraints") or ())
    return list({found["name"]: found for found in stated}.values())


@transaction.atomic
def integrate_entered(
    user: User,
    network: Network,
    method: str,
    into: ChangeRequest | None = None,
    shown: str = "",
    arcs: Sequence[Json] = (),
) -> ChangeRequest:
    """Move the user's entered constraints into a new request, or `into` one of theirs.

    `shown` is the `fingerprint` of the ones that the user was looking at. A new request also gets the operations
    in `arcs`.
    """
    entered, value = entered_by(user, network), load(network.latest)
    if shown and shown != fingerprint(entered):
        raise Stale("Nothing was opened: the constraints on that page have since been edited, or put in a request.")
    constraints = [found.constraint for found in entered if found.constraint]
    if not constraints and not arcs and (not value.constraints or method == value.method):
        raise Error("There is nothing to fit. Enter a constraint, or choose another method for the accepted ones.")
    discard(user, network, [found.id for found in entered if found.constraint])
    if into:
        put_constraints(user, into, [_carried_into(into, value, found) for found in constraints], method=method)
        return into
    stated = write_constraints(value, constraints, all_groups=True)
    fitting = [{"op": "integrate", "constraints": stated, "method": method}] if stated or method != value.method else []
    title = f"Integrate {quoted(found.name for found in constraints)} with new arcs" if arcs and constraints else ""
    return open_change(user, network, title, [*arcs, *fitting])


def put_constraints(
    user: User,
    change: ChangeRequest,
    constraints: Sequence[Constraint] = (),
    removing: Collection[str] = (),
    method: str = "",
    revision: int | None = None,
) -> None:
    """State `constraints` in a request, in place of any of their names, and set its method if one is given.

    Their outcomes are all named, so that a reorder which is added to the request later cannot shift their numbers.
    No operation moves, since confirmations refer to operations by their index.
    """
    gone = {*removing, *(found.name for found in constraints)}
    operations = [
        op | {"constraints": [found for found in op.get("constraints") or () if found["name"] not in gone]}
        if op["op"] == "integrate"
        else op
        for op in change.operations
    ]
    last = next((op for op in reversed(operations) if op["op"] in ("integrate", "retire_constraint")), None)
    if not last or last["op"] != "integrate":
        operations.append(last := {"op": "integrate", "constraints": []})
    last["constraints"] += write_constraints(drafted(change), constraints, all_groups=True)
    last |= {"method": method_named(method).name} if method else {}
    revise_change(user, change, revision or change.revision, operations=operations)


@transaction.atomic
def take_out(user: User, change: ChangeRequest, name: str, revision: int) -> None:
    """Move one constraint out of a request, and back among its author's entered ones."""
    if not (stated := [found for found in stated_in(change.operations) if found["name"] == name]):
        raise Stale(f'This request no longer has a constraint called "{name}".')
    give_back(change, [{"constraints": stated}])
    put_constraints(user, change, removing=[name], revision=revision)


def give_back(change: ChangeRequest, operations: Sequence[Json]) -> None:
    """Return the constraints of some of a request's operations to its author's entered ones."""
    if stated := stated_in(operations):
        value = drafted(change)
        constraints = [constraint for found in stated for constraint in read_constraints(value, [found])]
        restore(change.author, change.network, value, constraints, f"from #{change.number}")


@receiver(change_closed_unmerged)
def give_back_on_closing(change: ChangeRequest, **_: Any) -> None:
    give_back(change, change.operations)


def _carried_into(change: ChangeRequest, latest: NetworkValue, constraint: Constraint) -> Constraint:
    """A constraint on the latest version, in the names and outcomes that the request leaves."""
    base, working_copy = load(change.base).source, plan_on(change.base, change.operations).working_copy
    try:
        named = from_keys(base, keys_of(latest, constraint), constraint.table)
        on_base = replace(constraint, variables=named.variables, given=named.given, groups=named.groups)
        return carried_constraint(on_base, base, working_copy.network, working_copy.lineage)
    except Error as error:
        advice = "Rebase the request first." if change.is_behind else "Enter it in the request itself."
        raise Error(f"{quoted([constraint.name])} does not fit request #{change.number}. {error} {advice}") from None


def _drafted_for(job: Job) -> NetworkValue:
    if (change := ChangeRequest.objects.filter(pk=job.arguments["change"]).first()) is None:
        raise Error("The network has been deleted.")
    return drafted(change)


READ_SHEET = reading_kind("constraint sheet for a request", _drafted_for)
