"""Lets the Constraints tab point to the constraints that have moved into the user's change requests."""

from django import template

from accounts.models import User
from elicitation.changes.models import OPEN, ChangeRequest
from elicitation.drafting.services.request_constraints import stated_in
from networks.models import Network

register = template.Library()


@register.simple_tag
def requests_with_constraints(user: User, network: Network) -> list[tuple[ChangeRequest, list[str]]]:
    """The user's open requests that integrate constraints, each with their names."""
    changes = network.changes.filter(author=user, status__in=OPEN, operations__icontains='"integrate"')
    named = ((change, [found["name"] for found in stated_in(change.operations)]) for change in changes)
    return [(change, names) for change, names in named if names]
