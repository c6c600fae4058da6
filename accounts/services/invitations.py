"""Invitations: links that work once, to create an account or to join a network. There is no other way to sign up.

The first account's link is printed where the server was started, so nobody else can become the administrator.
"""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Invitation, User
from accounts.services import audit
from accounts.services.access import require_administrator
from accounts.signals import invitation_accepted, invitation_opened
from groundwork import mail
from groundwork.errors import Error
from groundwork.secrets import digest, new_secret

VALID = timedelta(days=14)
GONE = "This link has been used, has expired, or was withdrawn. Ask for a new one."


@dataclass(frozen=True)
class Issued:
    """A new invitation, with the link that can be shown only now."""

    invitation: Invitation
    link: str
    mailed: bool


def invite(inviter: User, email: str = "", request: HttpRequest | None = None) -> Issued:
    """Invites somebody to create an account, with no network."""
    require_administrator(inviter)
    return _issue(Invitation(inviter=inviter, email=email), request)


def invite_to(
    network: UUID, name: str, role: str, inviter: User, email: str = "", request: HttpRequest | None = None
) -> Issued:
    """Invites somebody to a network, once the caller has checked the right to. Call it outside transactions."""
    return _issue(Invitation(inviter=inviter, email=email, network=network, network_name=name, role=role), request)


def first_account_link() -> str:
    """A link to create the first account, which replaces any earlier one. It is empty once there is an account."""
    if User.objects.exists():
        return ""
    Invitation.objects.all().delete()
    return _issue(Invitation(), None).link


def _issue(invitation: Invitation, request: HttpRequest | None) -> Issued:
    secret = new_secret()
    invitation.digest, invitation.expires = digest(secret), timezone.now() + VALID
    with transaction.atomic():
        invitation.save()
        if invitation.inviter:
            audit.record(invitation.inviter, "sent an invitation", _described(invitation), invitation.network)
    link = mail.absolute_url(reverse("accounts:join", args=[secret]), request)
    subject = f"{invitation.inviter} invites you to {invitation.network_name or 'BayesKeep'}"
    context = {"invitation": invitation, "link": link}
    return Issued(invitation, link, mail.send(invitation.email, subject, "accounts/mail/invitation.txt", context))


def _usable() -> QuerySet[Invitation]:
    """The invitations that have not expired, and whose inviter could still send them."""
    may_invite = Q(inviter__is_active=True) & (Q(network__isnull=False) | Q(inviter__is_administrator=True))
    return Invitation.objects.filter(may_invite | Q(inviter=None), expires__gt=timezone.now()).select_related("inviter")


def pending(network: UUID | None) -> QuerySet[Invitation]:
    """The open invitations to a network, or with None, to an account alone."""
    return _usable().filter(network=network).exclude(inviter=None)


@transaction.atomic
def withdraw(user: User, invitation: Invitation) -> None:
    """Ends an invitation. For one to a network, the caller has checked that `user` may."""
    if not invitation.network:
        require_administrator(user)
    audit.record(user, "withdrew an invitation", _described(invitation), invitation.network)
    invitation.delete()


def end_for(user: User, network: UUID, is_forced: bool) -> None:
    """Ends the network's invitations to the user's address, and bars their account from its other open ones.

    If the user's role is taken against their will, those without an address end too: a new account could use them.
    """
    invitations = list(Invitation.objects.filter(network=network))
    user.barred_from.add(*invitations)
    for invitation in invitations:
        if invitation.is_addressed_to(user) or (is_forced and not invitation.email):
            invitation.delete()


def find(secret: str) -> Invitation:
    invitation = _usable().filter(digest=digest(secret)).first()
    if not invitation or (not invitation.inviter and User.objects.exists()):
        raise Error(GONE)
    return invitation


def obstacle(invitation: Invitation, user: User) -> str:
    """Why a user who has an account cannot accept this invitation, or nothing if they can."""
    if not invitation.network:
        return "You have an account already. To create another, sign out and open this link again."
    reasons = [reason for _, reason in invitation_opened.send(Invitation, invitation=invitation, user=user)]
    if invitation.barred.contains(user):
        reasons.append("Your place in this network has changed since this link was made. Ask an owner for a new one.")
    return next(filter(None, reasons), "")


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Uses the invitation up. `user` is somebody who is signed in, or a new one who is yet to be saved."""
    if user.pk and (reason := obstacle(invitation, user)):
        raise PermissionDenied(reason)
    # Of two requests that race, one alone deletes a row.
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Error(GONE)
    if invitation.email:
        duplicates = pending(invitation.network).filter(email__iexact=invitation.email, role=invitation.role)
        duplicates.delete()
    if user.pk is None:
        user.is_administrator = invitation.inviter is None
        user.save()
        audit.record(user, "created their account", f"Invited by {invitation.inviter}" if invitation.inviter else "")
    if invitation.network:
        invitation_accepted.send(Invitation, invitation=invitation, user=user)


def _described(invitation: Invitation) -> str:
    return f"For {invitation}, as {invitation.role}" if invitation.role else f"For {invitation}"
