from django import template
from django.db.models import QuerySet

from accounts.models import User
from elicitation.changes.models import OPEN, ChangeRequest
from networks.models import Network

register = template.Library()


@register.simple_tag
def open_changes_of(user: User, network: Network) -> QuerySet[ChangeRequest]:
    """The latest few that the user could add an operation to."""
    return network.changes.filter(author=user, status__in=OPEN).defer("operations")[:5]
