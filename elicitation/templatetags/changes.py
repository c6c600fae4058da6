"""Template tags that give a change request's status, and a user's open requests."""

from django import template
from django.db.models import QuerySet

from accounts.models import User
from elicitation.changes.models import OPEN, ChangeRequest
from elicitation.review.services.request_status import RequestStatus
from networks.models import Network

register = template.Library()


@register.simple_tag(takes_context=True)
def status_of(context: template.Context, change: ChangeRequest) -> RequestStatus:
    """The status that the view or the layout has derived, so that the page agrees with itself, or else a new one."""
    status = context.get("request_status") or context.get("status")
    return status if isinstance(status, RequestStatus) else RequestStatus(change)


@register.simple_tag
def open_changes_of(user: User, network: Network) -> QuerySet[ChangeRequest]:
    """The latest few that the user could add an operation to."""
    return network.changes.filter(author=user, status__in=OPEN).defer("operations")[:5]
