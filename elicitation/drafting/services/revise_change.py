"""Editing a change request. Pages and REST make every edit here, so that none drops an expert's work unannounced."""

from collections.abc import Sequence
from typing import Any

from accounts.models import User
from elicitation.assignments.services.losses import losses
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.cached_plan import plan_on
from elicitation.changes.services.go_ahead import GoAhead, require_go_ahead
from elicitation.changes.services.open_change import require_author, store_edit
from elicitation.core.versions.correction import corrected
from groundwork.errors import Stale
from groundwork.shapes import Json
from networks.services.load_version import load


def revise_change(
    user: User, change: ChangeRequest, revision: int | None = None, accept_losses: GoAhead = False, **fields: Any
) -> None:
    """Set any of `title`, `reason` and `operations`, if the request is still at `revision`.

    If answers or confirmations would go out of use, this raises `NeedsGoAhead`, unless `accept_losses` covers them.
    """
    require_author(user, change)
    require_revision(change, revision)
    operations, inputs = fields.get("operations", change.operations), None
    if operations != change.operations and change.is_open and accept_losses is not True:
        plan_on(change.base, operations)
        # An answer that arrives while the losses are counted makes the edit stale.
        inputs = ChangeRequest.objects.values_list("inputs", flat=True).get(pk=change.pk)
        require_go_ahead(losses(change, change.base, operations), accept_losses)
    store_edit(user, change, revision, inputs, **fields)


def require_revision(change: ChangeRequest, revision: int | None) -> None:
    """Refuse if the request has been edited since `revision`, as an operation's index may then mean another one."""
    if revision not in (None, change.revision):
        raise Stale("This change request has changed since you read it. Look at it again, then retry.")


def with_correction(change: ChangeRequest, index: int, replacement: Sequence[Json]) -> list[Json]:
    """The request's operations with one replaced. A corrected name keeps its key, and later operations follow it."""
    return corrected(load(change.base), change.operations, index, replacement)
