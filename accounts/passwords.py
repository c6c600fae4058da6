"""Resetting a password. The link goes by mail, or without mail comes from an administrator or the command line."""

from datetime import timedelta

from axes.utils import reset as forget_failures
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts import audit
from accounts.access import require_administrator
from accounts.invitations import GONE
from accounts.models import PasswordReset, User
from accounts.throttling import folded
from groundwork import mail
from groundwork.errors import Error
from groundwork.secrets import digest, new_secret

VALID = timedelta(days=1)
MAILED_EVERY = timedelta(minutes=5)


@transaction.atomic
def reset_link(user: User, request: HttpRequest | None = None, administrator: User | None = None) -> str:
    if administrator:
        require_administrator(administrator)
    secret = new_secret()
    PasswordReset.objects.create(user=user, digest=digest(secret), expires=timezone.now() + VALID)
    audit.record(administrator, "made a link to reset a password", user.username)
    return mail.absolute_url(reverse("accounts:reset", args=[secret]), request)


def mail_reset_links(email: str, request: HttpRequest) -> None:
    users = User.objects.filter(email__iexact=email, is_active=True)
    for user in users.exclude(resets__created__gt=timezone.now() - MAILED_EVERY):
        context = {"user": user, "link": reset_link(user, request)}
        mail.send(user.email, "Reset your BayesKeep password", "accounts/mail/reset.txt", context)


def find(secret: str) -> PasswordReset:
    reset = PasswordReset.objects.filter(
        digest=digest(secret), expires__gt=timezone.now(), user__is_active=True
    ).first()
    if not reset:
        raise Error(GONE)
    return reset


@transaction.atomic
def reset(link: PasswordReset, password: str) -> None:
    """Whoever resets a password may have lost control of the account, so its tokens are revoked too."""
    if not PasswordReset.objects.filter(pk=link.pk).delete()[0]:
        raise Error(GONE)
    link.user.tokens.all().delete()
    forget_failures(username=folded(link.user.username))
    change(link.user, password)


@transaction.atomic
def change(user: User, password: str) -> None:
    """Ends the user's sessions, which are tied to the password's hash."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.resets.all().delete()
    audit.record(user, "set a new password")
