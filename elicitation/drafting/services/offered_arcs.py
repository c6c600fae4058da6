"""Taking up an offer of arcs in place of an added node, from a check or from a review. No expert is needed."""

from django.db import transaction

from accounts.models import User
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.open_change import open_change
from elicitation.drafting.services.request_constraints import integrate_entered
from elicitation.drafting.services.revise_change import revise_change
from elicitation.review.models import Review
from groundwork.errors import Stale
from groundwork.shapes import Json
from integration import tasks
from integration.services.entered_constraints import stated_by
from networks.models import Network


@transaction.atomic
def open_with_arcs(user: User, network: Network, shown: str, offer: int) -> ChangeRequest:
    """Open a request with the user's entered constraints and the arcs that the check with the id `shown` offered."""
    check = tasks.latest(tasks.CHECK, user, network, stated_by(user, network))
    found = (check.result if check and str(check.pk) == shown else None) or {}
    arcs = _operations(found, offer)
    return integrate_entered(user, network, found["method"], arcs=arcs)


def revise_with_arcs(user: User, change: ChangeRequest, shown: str, offer: int) -> ChangeRequest:
    """Add to a request the arcs that the review of its proposal, whose digest is `shown`, offered.

    Only its author may edit it, so anybody else gets a request of their own with the same operations.
    """
    review = Review.objects.filter(change=change, version=change.proposal_id, version__digest=shown).first()
    operations = [*change.operations, *_operations((review.report if review and change.is_open else None) or {}, offer)]
    if user.pk == change.author_id:
        revise_change(user, change, change.revision, operations=operations)
        return change
    reason = f"Request #{change.number}, with arcs in place of an added node."
    return open_change(user, change.network, f"{change.title}, with new arcs", operations, reason, change.base)


def _operations(findings: Json, offer: int) -> list[Json]:
    if offer >= len(offers := findings.get("arcs", ())):
        raise Stale("No arc was added: the constraints or the network have changed since those arcs were offered.")
    return offers[offer]["operations"]
