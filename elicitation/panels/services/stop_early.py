"""Lets the engineer go on to review without every answer, by stopping early or by accepting fillers.

This is always an explicit choice, and the fillers stay marked in the tables.
"""

from collections.abc import Sequence

from django.db import transaction

from accounts.models import User
from accounts.services import audit
from elicitation.assignments.services.confirmation_sets import panel_of
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.lifecycle import drop_proposal
from elicitation.panels.services.agreement import agreed
from groundwork.errors import Error
from groundwork.wording import counted
from networks.core.number_text import percent_text
from networks.models import Role
from networks.services.access import require

DEFAULT_TOLERANCE = 0.01
WIDEST_TOLERANCE = 0.25


def stop_early(user: User, change: ChangeRequest, tolerance: float = DEFAULT_TOLERANCE) -> None:
    """Stop asking, provided that the missing answers could move no probability by more than `tolerance`.

    That is checked now, and again whenever a proposal is made.
    """
    require(user, change.network_id, Role.ENGINEER)
    if not 0 <= tolerance <= WIDEST_TOLERANCE:
        raise Error(f"The tolerance lies between 0 and {WIDEST_TOLERANCE}.")
    if refusal := agreed(change).why_not_within(tolerance):
        raise Error(refusal)
    _settle(user, change, "stopped the asking early", f"within {percent_text(tolerance)}", tolerance=tolerance)


def resume(user: User, change: ChangeRequest) -> None:
    """Undo `stop_early`, so that every answer is wanted again."""
    require(user, change.network_id, Role.ENGINEER)
    _settle(user, change, "resumed the asking", "every answer is wanted", tolerance=None)


def accept_fillers(user: User, change: ChangeRequest, questions: Sequence[str]) -> None:
    """Accept fillers for these questions and no others. Each must have been put to somebody who did not know."""
    require(user, change.network_id, Role.ENGINEER)
    agreement = agreed(change)
    if strangers := sorted(set(questions) - set(agreement.unknown)):
        raise Error(f"The question {strangers[0]} is not left at “I don't know”, so it takes no filler.")
    if questions and agreement.no_stopping:
        raise Error(f"No filler can be accepted here. {agreement.no_stopping}")
    accepted = sorted(set(questions))
    _settle(user, change, "accepted fillers", f"for {counted(len(accepted), 'question')}", fillers=accepted)


@transaction.atomic
def _settle(user: User, change: ChangeRequest, action: str, detail: str, **fields: object) -> None:
    drop_proposal(change)
    panel = panel_of(change)
    vars(panel).update(fields)
    panel.save()
    audit.record(user, action, f"{change}: {detail}", network=change.network_id)
