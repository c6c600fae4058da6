"""Users, their API tokens, the links that work once, and the audit log."""

import uuid
from typing import Any
from unicodedata import normalize

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone


def folded(name: str) -> str:
    """`name` in a form that ignores letter case, in any alphabet. SQLite would fold only ASCII."""
    return normalize("NFKC", normalize("NFKC", name).casefold())


class MailTopic(models.TextChoices):
    """What a user can be mailed about. Each value names the field of `User` that turns it on."""

    REVIEW_REQUESTS = "mail_review_requests", "Mail me when I am asked for a review"
    DECISIONS = "mail_decisions", "Mail me decisions and comments on requests that I take part in"
    FINISHED_EXPERTS = "mail_finished_experts", "Mail me when one of my experts has finished"


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **fields: object) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save()
        return user

    def named(self, username: str) -> "User | None":
        """The user with exactly this name, or else with this name in another case, as a phone may type it."""
        return self.filter(username=username).first() or self.filter(folded_username=folded(username)).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        if user := self.named(username or ""):
            return user
        raise self.model.DoesNotExist


class User(AbstractBaseUser):
    """An account. An administrator manages people, and sees no more of any network than its members allow."""

    username = models.CharField(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    # Null for an account whose name differs from an older one's only in case. It signs in by its exact name.
    folded_username = models.TextField(null=True, unique=True, blank=True)
    display_name = models.CharField("name", max_length=150, blank=True)
    email = models.EmailField(blank=True)
    is_active = models.BooleanField(default=True)
    is_administrator = models.BooleanField(default=False)
    joined = models.DateTimeField(default=timezone.now)
    # Raising it ends every session of the user's.
    session_epoch = models.PositiveIntegerField(default=0)
    mail_review_requests = models.BooleanField(default=True)
    mail_decisions = models.BooleanField(default=True)
    mail_finished_experts = models.BooleanField(default=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]

    def __str__(self) -> str:
        return self.display_name or self.username

    def save(self, **options: Any) -> None:
        if self._state.adding:
            self.folded_username = folded(self.username)
        super().save(**options)

    def get_session_auth_hash(self) -> str:
        """The hash that a session must match, which changes with the password and with `session_epoch`."""
        return super().get_session_auth_hash() + str(self.session_epoch or "")


class Token(models.Model):
    """An API token, which lets a program act as `user`. Revoking a token deletes it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.name


class Link(models.Model):
    """A secret address that works once. Using or withdrawing it deletes it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField()

    class Meta:
        abstract = True
        ordering = ["-created"]


class Invitation(Link):
    """Lets its holder create an account, or join `network` with any account. The first account's has no inviter."""

    inviter = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    email = models.EmailField(blank=True)
    network = models.UUIDField(null=True, db_index=True)
    network_name = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=20, blank=True)
    # Those who lost a role in the network after it was made. They may hold its link, and must not get the role back.
    barred = models.ManyToManyField(User, related_name="barred_from")

    def __str__(self) -> str:
        return self.email or "whoever has the link"

    def is_addressed_to(self, user: User) -> bool:
        return bool(self.email) and folded(self.email) == folded(user.email)


class PasswordReset(Link):
    """Lets `user` choose a new password. It was sent by mail, or made by an administrator or on the command line."""

    user = models.ForeignKey(User, models.CASCADE, related_name="resets")
    administrator = models.ForeignKey(User, models.CASCADE, null=True, related_name="resets_made")
    by_mail = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Password reset for {self.user}"


class AuditEntry(models.Model):
    time = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=100)
    detail = models.TextField(blank=True)
    network = models.UUIDField(null=True, db_index=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.action
