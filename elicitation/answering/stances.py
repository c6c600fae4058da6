"""Whose confirmations count.

A *stance* is all that one expert confirms for one table. Answers given under different stances are answers to
different questions, and cannot be pooled. So where stances differ the engineer decides for one, which then holds for
every assignment, and the others are asked the rows that they lack.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet

from accounts import audit
from accounts.models import User
from elicitation.answering.models import Answer, Assignment, Confirmation, Panel
from elicitation.answering.plans import Chosen, plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services import inputs_changed
from elicitation.core.plan import Plan
from groundwork.errors import Error
from networks.models import Role
from networks.services.access import require


@dataclass
class Stance:
    chosen: Chosen
    plan: Plan
    """That of its first holder."""
    holders: list[Assignment] = field(default_factory=list)


def panel_of(change: ChangeRequest) -> Panel:
    return Panel.objects.defer("overview").filter(change=change).first() or Panel(change=change)


def counted_assignments(change: ChangeRequest) -> QuerySet[Assignment]:
    return change.assignments.filter(set_aside=False)


def decisions(change: ChangeRequest) -> dict[str, Chosen]:
    """By table. A decision lapses when an edit of the request changes what can be confirmed there."""
    return {
        table: decision["chosen"]
        for table, decision in panel_of(change).decisions.items()
        if decision["among"] == _offered(change, table)
    }


def _offered(change: ChangeRequest, table: str) -> list[str]:
    return sorted(offer.id for offer in plan_for(change, {}).offers if offer.table.key == table)


def chosen_by(assignment: Assignment) -> Chosen:
    """What the assignment's questions follow. One that fills the others' gaps follows the panel."""
    change = assignment.change
    if assignment.only:
        return agreed_choices(change, stances(change))
    decided = decisions(change)
    # Supposing the special cases in the others' tables keeps their old numbers, by which its own rows are ranked.
    elsewhere = [offer for offer in plan_for(change, {}).offers if not assignment.covers(offer.table.key)]
    supposed: Chosen = {o.id: [] for o in elsewhere if not (o.is_shortcut or o.choices or o.table.key in decided)}
    own = {row.offer: row.choices for row in assignment.confirmations.filter(holds=True) if row.table not in decided}
    return {**supposed, **own, **_together(decided)}


def stances(change: ChangeRequest) -> dict[str, list[Stance]]:
    """By table, the commonest first. To answer a table without confirming anything is a stance too."""
    experts = counted_assignments(change).filter(only=[])
    held: dict[int, dict[str, list[str]]] = defaultdict(dict)
    answered = Answer.objects.filter(question__edition__assignment__in=experts)
    spoken = set(answered.values_list("question__edition__assignment", "question__table").distinct())
    for row in Confirmation.objects.filter(assignment__in=experts):
        spoken.add((row.assignment_id, row.table))
        if row.holds:
            held[row.assignment_id][row.offer] = row.choices

    found: dict[str, dict[str, Stance]] = defaultdict(dict)
    for expert in experts:
        plan = plan_for(change, held[expert.pk])
        for table in (sheet.node.key for sheet in plan.sheets.values() if (expert.pk, sheet.node.key) in spoken):
            chosen = _confirmed_in(plan, table)
            found[table].setdefault(json.dumps(chosen, sort_keys=True), Stance(chosen, plan)).holders.append(expert)
    return {table: sorted(own.values(), key=lambda stance: -len(stance.holders)) for table, own in found.items()}


def _confirmed_in(plan: Plan, table: str) -> Chosen:
    return {o.id: sorted(o.chosen) for o in plan.offers if o.table.key == table and o.chosen is not None}


def agreed_choices(change: ChangeRequest, by_table: dict[str, list[Stance]]) -> Chosen:
    """The decisions, and elsewhere the commonest stance."""
    return _together({table: found[0].chosen for table, found in by_table.items()} | decisions(change))


def _together(by_table: dict[str, Chosen]) -> Chosen:
    return {offer: values for chosen in by_table.values() for offer, values in chosen.items()}


def decide(user: User, change: ChangeRequest, table: str, follow: int | None) -> None:
    """Make the stance of the assignment `follow` hold for everyone in the named table, or with None, undo that."""
    require(user, change.network_id, Role.ENGINEER)
    node = plan_for(change, {}).draft.network[table]
    held = stances(change).get(node.key, [])
    stance = next((stance for stance in held if any(expert.pk == follow for expert in stance.holders)), None)
    if follow is not None and stance is None:
        raise Error(f'Assignment {follow} has confirmed and answered nothing for "{table}". Follow one that has.')
    with transaction.atomic():
        inputs_changed(change)
        panel = panel_of(change)
        panel.decisions.pop(node.key, None)
        if stance:
            panel.decisions[node.key] = {"chosen": stance.chosen, "among": _offered(change, node.key)}
        panel.save()
        audit.record(user, "decided a table's confirmations", f"{change}: {table}", network=change.network_id)
