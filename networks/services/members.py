"""Adds, removes and invites a network's members, and sets their roles. A network never loses its last owner."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Lower
from django.dispatch import receiver
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.models import Invitation, User
from accounts.services import audit, invitations
from accounts.signals import activity_changed, invitation_accepted, invitation_opened
from groundwork.errors import Error
from jobs.chores import chore
from networks.models import Membership, Network, Role
from networks.services.access import at_least, has_role, networks_of, require, role_of
from networks.services.locking import lock


def networks_with_role(user: User) -> QuerySet[Network]:
    """The user's networks, each with their `role` in it."""
    return networks_of(user).annotate(role=F("memberships__role"))


def members_of(network: Network) -> QuerySet[Membership]:
    return network.memberships.select_related("user").order_by(Lower("user__username"))


def member_of(network: Network, username: str) -> Membership:
    return get_object_or_404(members_of(network), user=User.objects.named(username))


def add_member(user: User, network: Network, username: str, role: Role) -> Membership:
    with _locked(user, network.pk, Role.OWNER):
        person = User.objects.named(username)
        if person is None or not person.is_active:
            raise Error(f'Nobody has the username "{username}". Check its spelling, or send an invitation.')
        if held := role_of(person, network.pk):
            raise Error(f"{person} is already a member, as {held}. Change their role instead.")
        audit.record(user, "added a member", f"{person.username} as {role}", network=network.pk)
        return network.memberships.create(user=person, role=role)


def change_role(user: User, network: Network, username: str, role: Role) -> Membership:
    with _locked(user, network.pk, Role.OWNER):
        member = member_of(network, username)
        if member.role != role:
            change = f"{member.user.username} from {member.role} to {role}"
            audit.record(user, "changed a role", change, network=network.pk)
            if role not in at_least(Role(member.role)):
                _give_up_role(user, network, member)
            member.role = role
            member.save(update_fields=["role"])
        return member


def remove_member(user: User, network: Network, username: str) -> None:
    """Anyone may leave, and an owner may remove anyone."""
    is_leaving = User.objects.named(username) == user
    with _locked(user, network.pk, Role.VIEWER if is_leaving else Role.OWNER):
        member = member_of(network, username)
        audit.record(user, "left" if is_leaving else "removed a member", member.user.username, network=network.pk)
        _give_up_role(user, network, member)
        member.delete()


def invite(user: User, network: Network, role: Role, email: str, request: HttpRequest) -> invitations.Issued:
    require(user, network.pk, Role.OWNER)
    return invitations.invite_to(network.pk, network.name, role, user, email, request)


def invitations_to(user: User, network: Network) -> QuerySet[Invitation]:
    require(user, network.pk, Role.OWNER)
    return invitations.pending(network.pk)


def withdraw_invitation(user: User, network: Network, invitation_id: UUID) -> None:
    invitations.withdraw(user, get_object_or_404(invitations_to(user, network), pk=invitation_id))


@receiver(invitation_opened)
def _obstacle_for_a_member(invitation: Invitation, user: User, **_: Any) -> str:
    """Why this user cannot accept the invitation, or "" if they can.

    A member can use only an invitation to their own address and to a higher role.
    """
    assert invitation.network
    held = role_of(user, invitation.network)
    if held is None or (invitation.is_addressed_to(user) and held not in at_least(Role(invitation.role))):
        return ""
    return f"You are already a member, as {held}. This link is unused, and still works for the person invited."


@receiver(invitation_accepted)
def _join(invitation: Invitation, user: User, **_: Any) -> None:
    network, inviter, role = invitation.network, invitation.inviter, Role(invitation.role)
    assert network
    assert inviter
    lock(network)
    if not has_role(inviter, network, Role.OWNER):
        raise Error("Whoever sent this invitation no longer owns the network. Ask one of its owners for another.")
    # The user may have been given a higher role a moment ago.
    if not has_role(user, network, role):
        Membership.objects.update_or_create(network_id=network, user=user, defaults={"role": role})
        audit.record(user, "joined", f"as {role}, invited by {inviter.username}", network=network)


@receiver(activity_changed)
@chore
def appoint_missing_owners(**_: Any) -> None:
    """Gives each network whose owners are all deactivated to its longest-standing engineer, or else viewer."""
    active = Membership.objects.filter(user__is_active=True)
    heirs = active.exclude(network__in=active.filter(role=Role.OWNER).values("network")).order_by("pk")
    for network_id in set(heirs.values_list("network", flat=True)):
        with transaction.atomic():
            lock(network_id)
            members = heirs.filter(network=network_id)
            if heir := members.filter(role=Role.ENGINEER).first() or members.first():
                audit.record(heir.user, "became an owner", "Every other owner is deactivated", network=network_id)
                members.filter(pk=heir.pk).update(role=Role.OWNER)


@contextmanager
def _locked(user: User, network_id: UUID, role: Role) -> Iterator[None]:
    """Locks the network and checks the user's role, so that two owners cannot each count on the other to stay."""
    with transaction.atomic():
        lock(network_id)
        require(user, network_id, role)
        yield


def _give_up_role(user: User, network: Network, member: Membership) -> None:
    """Ends the invitations from and to a member who is about to be removed or demoted. The last owner is refused."""
    person = member.user
    other_owners = network.memberships.filter(role=Role.OWNER, user__is_active=True).exclude(user=person)
    if member.role == Role.OWNER and not other_owners.exists():
        raise Error(f"{person} is the network’s last owner. Make somebody else an owner first, or delete the network.")
    person.invitations.filter(network=network.pk).delete()
    invitations.end_for(person, network.pk, is_forced=person != user)
