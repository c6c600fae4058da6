"""Nobody signs up: every account begins with an invitation, a link that works once.

The first account's link is printed where the server was started, so nobody else can become the administrator.
"""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts import audit
from accounts.access import require_administrator
from accounts.models import Invitation, User
from accounts.signals import invitation_accepted
from groundwork import mail
from groundwork.errors import Error
from groundwork.secrets import digest, new_secret

VALID = timedelta(days=14)
GONE = "This link has been used, has expired, or was withdrawn. Ask for a new one."


@dataclass(frozen=True)
class Issued:
    invitation: Invitation
    link: str
    mailed: bool


def invite(inviter: User, email: str = "", request: HttpRequest | None = None) -> Issued:
    """To an account, with no network."""
    require_administrator(inviter)
    return _issue(Invitation(inviter=inviter, email=email), request)


def invite_to(
    network: UUID, name: str, role: str, inviter: User, email: str = "", request: HttpRequest | None = None
) -> Issued:
    """The caller has checked that `inviter` may give this role. It sends mail, so call it outside transactions."""
    return _issue(Invitation(inviter=inviter, email=email, network=network, network_name=name, role=role), request)


def first_account_link() -> str:
    """A new link that replaces any earlier one, or nothing once there is an account."""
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


def pending(network: UUID | None) -> QuerySet[Invitation]:
    invitations = Invitation.objects.filter(network=network, expires__gt=timezone.now(), inviter__is_active=True)
    return invitations.select_related("inviter")


@transaction.atomic
def withdraw(user: User, invitation: Invitation) -> None:
    """For an invitation to a network, the caller has checked that `user` may."""
    if not invitation.network:
        require_administrator(user)
    audit.record(user, "withdrew an invitation", _described(invitation), invitation.network)
    invitation.delete()


def find(secret: str) -> Invitation:
    invitation = Invitation.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()
    if not invitation or not (invitation.inviter.is_active if invitation.inviter else not User.objects.exists()):
        raise Error(GONE)
    return invitation


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """`user` is somebody who is signed in, or a new one who is yet to be saved."""
    # Of two requests that race, one alone deletes a row.
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Error(GONE)
    if user.pk is None:
        user.is_administrator = invitation.inviter is None
        user.save()
        audit.record(user, "created their account", f"Invited by {invitation.inviter}" if invitation.inviter else "")
    if invitation.network:
        invitation_accepted.send(
            Invitation, user=user, network=invitation.network, role=invitation.role, inviter=invitation.inviter
        )


def _described(invitation: Invitation) -> str:
    return f"For {invitation}, as {invitation.role}" if invitation.role else f"For {invitation}"
