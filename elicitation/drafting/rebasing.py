"""Moving a change request onto the network's latest version."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import F

from accounts import audit
from accounts.models import User
from elicitation.answering.agreement import agreed
from elicitation.changes.editing import open_change
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.plans import plan_on
from elicitation.changes.services import inputs_changed
from elicitation.core.plan import Plan
from elicitation.core.questions import Form
from elicitation.core.versions.rebase import KeyedRow, Rebased, rebase
from elicitation.core.versions.translation import Successors
from elicitation.review.proposing import propose
from groundwork.errors import Error, Stale
from networks.models import Role, Version
from networks.services.access import require
from networks.services.loading import load


class RebaseConflict(Stale):
    def __init__(self, found: Rebased) -> None:
        advice = "Take that operation out first." if found.obstacles else "To go on, overrule the newer version."
        super().__init__(" ".join([*found.obstacles, *found.overlaps, advice]))
        self.detail = {"obstacles": found.obstacles, "overlaps": found.overlaps}


def rebased(change: ChangeRequest) -> Rebased:
    """What rebasing would give, without doing it."""
    old, new = load(change.base), load(change.network.latest)
    return rebase(change.operations, old, new, _successors(change), _answered_whole(change))


def rebase_change(user: User, change: ChangeRequest, overrule: bool = False, onto: int | None = None) -> None:
    """Assignments notice, and keep each answer whose question still means the same.

    `onto` is the number of the version that the user has seen, since they can only overrule what they know of.
    """
    require(user, change.network_id, Role.ENGINEER)
    head, was_in_review = change.network.latest, change.status == Status.IN_REVIEW
    if onto not in (None, head.number):
        raise Stale(f"The network is now at version {head.number}. Look at the conflicts again.")
    if change.is_open and not change.is_behind:
        return
    found = rebased(change)
    if found.obstacles or (found.overlaps and not overrule):
        raise RebaseConflict(found)
    with transaction.atomic():
        moved = {"base": head, "operations": found.operations, "revision": F("revision") + 1}
        inputs_changed(change, {"revision": change.revision}, **moved)
        detail = " ".join([f"{change}, onto version {head.number}.", *found.overlaps])
        audit.record(user, "rebased a change request", detail, network=change.network_id)
    if was_in_review:
        with suppress(Error):  # The newer version brings new questions, and the request's pages say so.
            propose(user, change)


def open_from(user: User, base: Version, title: str, operations: Sequence[Any], reason: str) -> ChangeRequest:
    """Open a request that was made for an older version. If it conflicts, it stays there for its author to settle."""
    change = open_change(user, base.network, title, operations, reason, base)
    with suppress(RebaseConflict):
        rebase_change(user, change)
    return change


def _successors(change: ChangeRequest) -> Successors:
    @cache
    def plans() -> list[Plan]:
        since = change.network.changes.filter(proposal__number__gt=change.base.number).order_by("proposal__number")
        return [plan_on(merged.base, merged.operations) for merged in since.select_related("base__network")]

    def successors(node: str, outcome: str) -> tuple[str, ...]:
        outcomes: tuple[str, ...] = (outcome,)
        for plan in plans():
            outcomes = tuple(dict.fromkeys(heir for key in outcomes for heir in plan.successors(node, key)))
        return outcomes

    return successors


def _answered_whole(change: ChangeRequest) -> list[KeyedRow]:
    agreement = agreed(change)
    questions = map(agreement.plan.question, agreement.answers)
    return [
        (question.node_key, question.given_keys) for question in questions if question.form in (Form.ROW, Form.UTILITY)
    ]
