"""Finds the networks and versions that a user may see, and checks their role in a network."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.models import User
from networks.models import Membership, Network, Role, Version


def networks_of(user: User) -> QuerySet[Network]:
    return Network.objects.filter(memberships__user=user).select_related("head")


def network_for(user: User, network_id: UUID, role: Role = Role.VIEWER) -> Network:
    """The network with this id, if the user has at least `role` in it. See `require`."""
    require(user, network_id, role)
    return Network.objects.select_related("head").get(pk=network_id)


def version_of(network: Network, number: int | None) -> Version:
    """A merged version by its number, or the latest."""
    return network.latest if number is None else get_object_or_404(network.versions, number=number)


def require(user: User, network_id: UUID, role: Role) -> None:
    """Raise `PermissionDenied` unless the user has at least `role` in the network.

    An outsider gets `Http404` instead, since the network's existence is private too.
    """
    held = role_of(user, network_id)
    if held is None:
        raise Http404("There is no such network, or you are not one of its members.")
    if held not in at_least(role):
        raise PermissionDenied(f"This needs the {role} role in the network, and yours is {held}.")


def has_role(user: User, network_id: UUID, role: Role) -> bool:
    return role_of(user, network_id) in at_least(role)


def role_of(user: User, network_id: UUID) -> Role | None:
    held = Membership.objects.filter(network_id=network_id, user=user).values_list("role", flat=True).first()
    return Role(held) if held else None


def at_least(role: Role) -> list[Role]:
    """This role and all higher ones."""
    roles = list(Role)
    return roles[roles.index(role) :]
