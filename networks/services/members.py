"""Who belongs to a network, and in which role. A network never loses its last owner."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Lower
from django.dispatch import receiver
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts import audit, invitations
from accounts.models import Invitation, User
from accounts.signals import invitation_accepted
from groundwork.errors import Error
from networks.models import Membership, Network, Role
from networks.services.access import has_role, networks_of, require, role_of
from networks.services.locking import lock


def networks_with_role(user: User) -> QuerySet[Network]:
    """The user's networks, each with their `role` in it."""
    return networks_of(user).annotate(role=F("memberships__role"))


def members_of(network: Network) -> QuerySet[Membership]:
    return network.memberships.select_related("user").order_by(Lower("user__username"))


def member_of(network: Network, username: str) -> Membership:
    member = members_of(network).filter(user__username__iexact=username).first()
    if member is None:
        raise Http404("There is no such member.")
    return member


def add_member(user: User, network: Network, username: str, role: Role) -> Membership:
    with _in_turn(user, network.pk, Role.OWNER):
        person = User.objects.filter(username__iexact=username, is_active=True).first()
        if person is None:
            raise Error(f'Nobody has the username "{username}". Check its spelling, or send an invitation.')
        if held := role_of(person, network.pk):
            raise Error(f"{person} is already a member, as {held}. Change their role instead.")
        audit.record(user, "added a member", f"{person.username} as {role}", network=network.pk)
        return network.memberships.create(user=person, role=role)


def change_role(user: User, network: Network, username: str, role: Role) -> Membership:
    with _in_turn(user, network.pk, Role.OWNER):
        member = member_of(network, username)
        if member.role != role:
            change = f"{member.user.username} from {member.role} to {role}"
            audit.record(user, "changed a role", change, network=network.pk)
            member.role = role
            member.save(update_fields=["role"])
            _settle(network, member.user)
        return member


def remove_member(user: User, network: Network, username: str) -> None:
    """Anyone may leave, and an owner may remove anyone."""
    is_leaving = username.lower() == user.username.lower()
    with _in_turn(user, network.pk, Role.VIEWER if is_leaving else Role.OWNER):
        member = member_of(network, username)
        audit.record(user, "left" if is_leaving else "removed a member", member.user.username, network=network.pk)
        member.delete()
        _settle(network, member.user)


def invite(user: User, network: Network, role: Role, email: str, request: HttpRequest) -> invitations.Issued:
    require(user, network.pk, Role.OWNER)
    return invitations.invite_to(network.pk, network.name, role, user, email, request)


def invitations_to(user: User, network: Network) -> QuerySet[Invitation]:
    require(user, network.pk, Role.OWNER)
    return invitations.pending(network.pk)


def withdraw_invitation(user: User, network: Network, invitation_id: UUID) -> None:
    invitations.withdraw(user, get_object_or_404(invitations_to(user, network), pk=invitation_id))


@receiver(invitation_accepted)
def _join(user: User, network: UUID, role: str, inviter: User, **_: Any) -> None:
    """An invitation never lowers a role, so it cannot cost a network its owner."""
    lock(network)
    if not has_role(inviter, network, Role.OWNER):
        raise Error("Whoever sent this invitation no longer owns the network. Ask one of its owners for another.")
    if not has_role(user, network, Role(role)):
        Membership.objects.update_or_create(network_id=network, user=user, defaults={"role": role})
        audit.record(user, "joined", f"as {role}, invited by {inviter.username}", network=network)


@contextmanager
def _in_turn(user: User, network_id: UUID, role: Role) -> Iterator[None]:
    """Changes to the members queue on the network's row, so two owners cannot each count on the other to stay."""
    with transaction.atomic():
        lock(network_id)
        require(user, network_id, role)
        yield


def _settle(network: Network, person: User) -> None:
    """After someone's role has changed or ended."""
    if not network.memberships.filter(role=Role.OWNER, user__is_active=True).exists():
        raise Error(f"{person} is the network’s last owner. Make somebody else an owner first, or delete the network.")
    if not has_role(person, network.pk, Role.OWNER):
        Invitation.objects.filter(network=network.pk, inviter=person).delete()
