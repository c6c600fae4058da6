"""Changes and resets passwords. A reset link goes by mail, or comes from an administrator or the command line."""

from datetime import timedelta

from axes.utils import reset as forget_failures
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts.models import PasswordReset, User, folded
from accounts.services import audit
from accounts.services.access import require_administrator
from accounts.services.invitations import GONE
from groundwork import mail
from groundwork.errors import Error
from groundwork.secrets import digest, new_secret

VALID = timedelta(days=1)
MAILED_EVERY = timedelta(minutes=5)


def reset_link(user: User, request: HttpRequest | None = None, administrator: User | None = None) -> str:
    """A link at which `user` can choose a new password, for an administrator or the operator to pass on."""
    if administrator:
        require_administrator(administrator)
    return _issue(PasswordReset(user=user, administrator=administrator), request)


def mail_reset_links(email: str, request: HttpRequest) -> None:
    """Mails a link for each account with this address, unless one has just gone.

    A failure goes only to the audit log, since telling the visitor would reveal that the address has an account.
    """
    recent = PasswordReset.objects.filter(by_mail=True, created__gt=timezone.now() - MAILED_EVERY)
    for user in User.objects.filter(email__iexact=email, is_active=True).exclude(pk__in=recent.values("user")):
        reset = PasswordReset(user=user, by_mail=True)
        context = {"user": user, "link": _issue(reset, request)}
        if not mail.send(user.email, "Reset your BayesKeep password", "accounts/mail/reset.txt", context):
            reset.delete()
            audit.record(None, "could not mail a link to reset a password", user.username)


@transaction.atomic
def _issue(reset: PasswordReset, request: HttpRequest | None) -> str:
    secret = new_secret()
    reset.digest, reset.expires = digest(secret), timezone.now() + VALID
    reset.save()
    audit.record(reset.administrator, "made a link to reset a password", reset.user.username)
    return mail.absolute_url(reverse("accounts:reset", args=[secret]), request)


def find(secret: str) -> PasswordReset:
    reset = PasswordReset.objects.filter(
        digest=digest(secret), expires__gt=timezone.now(), user__is_active=True
    ).first()
    if not reset:
        raise Error(GONE)
    return reset


@transaction.atomic
def reset(link: PasswordReset, password: str) -> None:
    """Uses a link to set the password. Somebody else may have had the account, so its tokens are revoked too."""
    if not PasswordReset.objects.filter(pk=link.pk).delete()[0]:
        raise Error(GONE)
    link.user.tokens.all().delete()
    forget_failures(username=folded(link.user.username))
    change(link.user, password)


@transaction.atomic
def change(user: User, password: str) -> None:
    """Sets the password. That ends the user's sessions, which are tied to its hash."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.resets.all().delete()
    audit.record(user, "set a new password")
