"""Lets the engineer settle which special cases and shortcuts hold in a table, so that no expert is asked about them.

A table is settled whole. It is stored as a decision of the panel, and so lapses when the table's figures change.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from accounts.models import User
from elicitation.assignments.models import Confirmation
from elicitation.assignments.services.confirmation_sets import Decisions, agreed_choices, decisions
from elicitation.assignments.services.confirmations import Replies, Step, steps_given
from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.go_ahead import GoAhead
from elicitation.core.plan import Plan
from elicitation.panels.services.follow_expert import store_decisions
from groundwork.errors import Error
from groundwork.wording import quoted
from networks.models import Role
from networks.services.access import require


def settled_plan(change: ChangeRequest) -> Plan:
    """The request's plan with the engineer's decisions, and nothing else, confirmed."""
    return plan_for(change, agreed_choices({}, decisions(change)))


def steps_to_settle(change: ChangeRequest) -> list[Step]:
    """The steps that the engineer can reply to, the special cases first. Those of a settled table have their replies.

    A table's shortcuts are listed once its special cases are settled, since those decide which there are.
    """
    decided = decisions(change)
    chosen = agreed_choices({}, decided)
    steps = steps_given(change, chosen, lambda table: True)
    waiting = {step.table.key for step in steps if not step.is_shortcut} - decided.keys()

    def replied(step: Step) -> Step:
        said = (Confirmation(offer=o.id, holds=o.id in chosen, choices=chosen.get(o.id, [])) for o in step.offers)
        return replace(step, replies={reply.offer: reply for reply in said})

    return [
        replied(step) if step.table.key in decided else step
        for step in sorted(steps, key=lambda step: step.is_shortcut)
        if not (step.is_shortcut and step.table.key in waiting)
    ]


def settle_replies(user: User, change: ChangeRequest, replies: Replies, accept_losses: GoAhead = False) -> list[str]:
    """Settle the tables that these replies to `steps_to_settle` are about. What else is settled stays as it is."""
    decided, replied = decisions(change), {step.id for step, _ in replies}
    tables = {step.table.key for step, _ in replies}
    left = (step for step in steps_to_settle(change) if not (step.is_shortcut or step.replies or step.id in replied))
    if partly := dict.fromkeys(step.table.label for step in left if step.table.key in tables):
        raise Error(f"A table is settled whole. Reply to every statement about {quoted(partly)}, or to none.")
    replaced = {offer.id for step, _ in replies for offer in step.offers}
    chosen = {offer: values for offer, values in agreed_choices({}, decided).items() if offer not in replaced}
    plan = plan_for(change, chosen | {offer: values for _, own in replies for offer, values in own.items()})
    return _store(user, change, _held_in(plan, decided.keys() | tables), accept_losses)


def set_settled(
    user: User, change: ChangeRequest, confirmations: Any, tables: Sequence[str] = (), accept_losses: GoAhead = False
) -> list[str]:
    """Settle exactly the tables of these confirmations and the named `tables`, and leave the rest to the experts."""
    plan = plan_for(change, {}).confirming(confirmations)
    if strangers := [name for name in tables if name not in plan.worksheets]:
        raise Error(f"The request asks nothing about {quoted(strangers)}.")
    return _store(user, change, _held_in(plan, [plan.worksheets[name].node.key for name in tables]), accept_losses)


def _held_in(plan: Plan, tables: Collection[str]) -> Decisions:
    """What the plan confirms, by the tables' keys. Each of `tables` is there even if nothing is confirmed in it."""
    held: dict[str, dict[str, list[str]]] = defaultdict(dict, {table: {} for table in tables})
    for offer in plan.offers:
        if offer.chosen is not None:
            held[offer.table.key][offer.id] = sorted(offer.chosen)
    return dict(held)


def _store(user: User, change: ChangeRequest, wanted: Decisions, accept_losses: GoAhead) -> list[str]:
    """Store only what differs, so that saving the same again neither drops the proposal nor stops any waiting."""
    require(user, change.network_id, Role.ENGINEER)
    decided = decisions(change)
    changed = {table: wanted.get(table) for table in decided | wanted if wanted.get(table) != decided.get(table)}
    return store_decisions(user, change, changed, accept_losses, is_engineers=True) if changed else []
