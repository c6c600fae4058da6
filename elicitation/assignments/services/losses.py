"""Says which answers and confirmations an edit, a rebase or a decision would put out of use.

The engineer is shown these sentences before the action is carried out.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

from elicitation.assignments.models import Assignment
from elicitation.assignments.services.confirmation_sets import Decisions, chosen_by, counted_assignments
from elicitation.assignments.services.gather_answers import by_table, gather
from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.core.plan import Plan
from groundwork.wording import counted, listed
from networks.models import Version


def losses(change: ChangeRequest, base: Version, operations: Sequence[Any]) -> list[str]:
    """Sentences about the answers and confirmations that the request would lose with this base and these operations."""
    altered = copy(change)
    altered.base, altered.operations = base, list(operations)
    found: list[str] = []
    for expert, afterwards in zip(counted_assignments(change), counted_assignments(altered), strict=False):
        before, after = plan_for(change, chosen_by(expert)), plan_for(altered, chosen_by(afterwards))
        found += _lost_answers(expert, before, after)
        found += _lost_confirmations(expert, before, after)
    return found


def losses_from_deciding(change: ChangeRequest, decided: Decisions) -> dict[int, list[str]]:
    """For each assignment that would lose answers if these were the engineer's decisions, sentences that say so."""
    lost = {
        expert.pk: list(_lost_answers(expert, *(plan_for(change, chosen_by(expert, way)) for way in (None, decided))))
        for expert in counted_assignments(change)
    }
    return {expert: sentences for expert, sentences in lost.items() if sentences}


def answers_in_use(assignment: Assignment, plan: Plan) -> dict[str, set[int]]:
    """For each table's key, the ids of the expert's answers that apply to the plan."""
    tables = by_table(plan, gather([assignment], plan)[assignment.pk])
    return {table: {given.answer for given in own.values()} for table, own in tables.items()}


def out_of_use(assignment: Assignment, before: Plan, after: Plan) -> dict[str, int]:
    """For each table's key, how many of the expert's answers apply to the plan `before` and not to `after`."""
    if before is after:
        return {}
    still_used = set().union(
        *(ids for table, ids in answers_in_use(assignment, after).items() if assignment.covers(table))
    )
    lost = {table: len(ids - still_used) for table, ids in answers_in_use(assignment, before).items()}
    return {table: count for table, count in lost.items() if count and assignment.covers(table)}


def _lost_answers(expert: Assignment, before: Plan, after: Plan) -> Iterator[str]:
    if lost := out_of_use(expert, before, after):
        tables = listed(before.working_copy.network.by_key[table].label for table in lost)
        yield f"{sum(lost.values()):,} of {expert.name}'s answers about {tables} would go out of use."


def _lost_confirmations(expert: Assignment, before: Plan, after: Plan) -> Iterator[str]:
    own = set(expert.confirmations.filter(holds=True).values_list("offer", flat=True))
    own -= {offer.id for offer in after.offers if offer.chosen is not None}
    lost = [o for o in before.offers if o.id in own and o.chosen is not None and expert.covers(o.table.key)]
    if lost:
        tables = listed(dict.fromkeys(offer.table.label for offer in lost))
        yield f"{counted(len(lost), 'confirmation')} by {expert.name} about {tables} would no longer hold."
