"""Creates and edits assignments: which expert is asked, about which tables, to what tolerance, and with what weight."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import User
from accounts.services import audit
from elicitation.assignments.models import Assignment, LinkEnding, Panel
from elicitation.assignments.services.likely_time import likely_work
from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.lifecycle import drop_proposal, update
from elicitation.core.questions.estimating.budget import ANY_ERROR
from elicitation.panels.services.agreement import agreed
from groundwork import limits, revisions
from groundwork.errors import Error, TooLarge
from groundwork.wording import listed, quoted
from networks.models import Role
from networks.services.access import require

LIGHTEST, HEAVIEST = 0.01, 100
WIDEST_TOLERANCE = 0.25


def assignments_of(change: ChangeRequest) -> QuerySet[Assignment]:
    return change.assignments.select_related("edition").prefetch_related("links")


def assignment_in(change: ChangeRequest, pk: int) -> Assignment:
    return get_object_or_404(assignments_of(change), pk=pk)


def require_own(user: User, assignment: Assignment) -> None:
    """Refuse a user who would answer another's assignment, since an answer is on record as its expert's."""
    require(user, assignment.change.network_id, Role.ENGINEER)
    if assignment.user_id != user.pk:
        raise PermissionDenied(f"This assignment is for {assignment.name}. To answer yourself, make your own.")


def assign(
    user: User,
    change: ChangeRequest,
    name: str,
    email: str = "",
    tables: Sequence[str] = (),
    weight: float = 1,
    gaps: bool = False,
    tolerance: float = 0,
    asks_ranges: bool = False,
    budget: int = 0,
) -> Assignment:
    """Create an assignment for an expert.

    With a `tolerance`, a table is asked until its other rows can be estimated with about that error. A `budget` is
    the most answers to ask for in all. With `gaps`, it asks only what the others did not know, and all of that, under
    the panel's confirmations. With `asks_ranges`, the form asks for the lowest and highest plausible values too.
    """
    require(user, change.network_id, Role.ENGINEER)
    only = agreed(change).unknown if gaps else []
    if gaps and not only:
        raise Error("No question is left at “I don't know”, so there is no gap to fill.")
    fields = {"tables": _keys(change, tables), "weight": _weight(weight), "only": only, "asks_ranges": asks_ranges}
    fields["tolerance"] = 0 if gaps else _tolerance(tolerance)
    fields["budget"] = 0 if gaps else _budget(change, budget, _keys(change, tables))
    with transaction.atomic():
        update(change)
        return _create(user, change, name=name, email=email, **fields)


@transaction.atomic
def assign_self(
    user: User, change: ChangeRequest, tolerance: float = 0, asks_ranges: bool = False, budget: int = 0
) -> Assignment:
    """The user's own assignment in this request. If they have none, it is created with these settings."""
    require(user, change.network_id, Role.ENGINEER)
    update(change)
    if own := change.assignments.filter(user=user).first():
        return own
    settings = {"tolerance": _tolerance(tolerance), "budget": _budget(change, budget), "asks_ranges": asks_ranges}
    return _create(user, change, name=str(user), user=user, **settings)


def _create(creator: User, change: ChangeRequest, **fields: Any) -> Assignment:
    if change.assignments.count() >= limits.ASSIGNMENTS:
        raise TooLarge(f"A change request has at most {limits.ASSIGNMENTS} assignments.")
    assignment = change.assignments.create(created_by=creator, **fields)
    audit.record(creator, "made an assignment", f"{change}: {assignment}", network=change.network_id)
    return assignment


def edit_assignment(user: User, assignment: Assignment, revision: int | None = None, **fields: Any) -> None:
    """Set some of an assignment's fields, if it is still at `revision`.

    They are `name`, `email`, `tables`, `weight`, `tolerance`, `budget`, `asks_ranges` and `set_aside`.
    A link that was mailed to an address stops working when the address is corrected.
    """
    change = assignment.change
    require(user, change.network_id, Role.ENGINEER)
    if assignment.user_id and fields.keys() & {"name", "email"}:
        raise Error(f"{assignment.name} answers while signed in, so the name is that of their account.")
    if "tables" in fields:
        fields["tables"] = _keys(change, fields["tables"])
    if "weight" in fields:
        _weight(fields["weight"])
    if _tolerance(fields.get("tolerance", 0)) and assignment.only:
        raise Error(f"{assignment.name} fills gaps, which are all asked, so this assignment takes no tolerance.")
    if fields.get("budget") and assignment.only:
        raise Error(f"{assignment.name} fills gaps, which are all asked, so this assignment takes no budget.")
    share = fields.get("budget", assignment.budget), fields.get("tables", assignment.tables)
    if share != (assignment.budget, assignment.tables):
        _budget(change, *share)
    with transaction.atomic():
        update(change)
        revisions.advance(assignment, revision)
        assignment.refresh_from_db(fields=[*fields, "saves", "mailed_at"])
        changed = {field: value for field, value in fields.items() if value != getattr(assignment, field)}
        has_spoken = assignment.saves or assignment.confirmations.exists()
        if changed.keys() & {"weight", "set_aside"} or (
            changed.keys() & {"tables", "tolerance", "budget"} and has_spoken
        ):
            drop_proposal(change)
        if "name" in changed:
            Panel.objects.filter(change=change).update(overview=None)
        if "email" in changed and assignment.mailed_at:
            assignment.links.filter(ended="").update(ended=LinkEnding.REVOKED)
            change.assignments.filter(pk=assignment.pk).update(mailed_at=None)
        if changed:
            vars(assignment).update(changed)
            assignment.save(update_fields=list(changed))
            what = listed(f"{field.replace('_', ' ')} {value}" for field, value in changed.items())
            audit.record(user, "edited an assignment", f"{change}: {assignment}, {what}", network=change.network_id)


def table_names(assignment: Assignment) -> list[str]:
    nodes = plan_for(assignment.change, {}).working_copy.network.by_key
    return [nodes[key].name for key in assignment.tables if key in nodes]


def _keys(change: ChangeRequest, tables: Sequence[str]) -> list[str]:
    worksheets = plan_for(change, {}).worksheets
    if strangers := [name for name in tables if name not in worksheets]:
        raise Error(
            f"The request asks nothing about {quoted(strangers)}. Its tables are {quoted(worksheets) or 'none'}."
        )
    return sorted({worksheets[name].node.key for name in tables})


def _tolerance(tolerance: float) -> float:
    if not 0 <= tolerance <= WIDEST_TOLERANCE:
        raise Error(f"A tolerance lies between 0, which asks every row, and {WIDEST_TOLERANCE}.")
    return tolerance


def _budget(change: ChangeRequest, budget: int, tables: Sequence[str] = ()) -> int:
    if budget and budget < (fewest := likely_work(plan_for(change, {}), ANY_ERROR, tables=tables).questions):
        raise Error(
            f"A budget of {budget:,} is too small, since it takes {fewest:,} answers to estimate every table at all. "
            "Raise it, or share out the tables."
        )
    return budget


def _weight(weight: float) -> float:
    if not LIGHTEST <= weight <= HEAVIEST:
        raise Error(
            f"A weight lies between {LIGHTEST} and {HEAVIEST}. To leave an expert out, set their answers aside."
        )
    return weight
