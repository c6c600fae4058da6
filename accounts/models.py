import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **fields: object) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save()
        return user

    def get_by_natural_key(self, username: str | None) -> "User":
        # Phones capitalise the first letter.
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    """An administrator manages people, and sees no more of any network than its members allow."""

    username = models.CharField(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    display_name = models.CharField("name", max_length=150, blank=True)
    email = models.EmailField(blank=True)
    is_active = models.BooleanField(default=True)
    is_administrator = models.BooleanField(default=False)
    joined = models.DateTimeField(default=timezone.now)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_user_for_each_name", violation_error_message="This username is taken."
            )
        ]

    def __str__(self) -> str:
        return self.display_name or self.username


class Token(models.Model):
    """Lets a program act as `user`. Revoking a token deletes it."""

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
    """To make an account, or to join `network` with a new or an old one. The first account's has no inviter."""

    inviter = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    email = models.EmailField(blank=True)
    network = models.UUIDField(null=True, db_index=True)
    network_name = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return self.email or "whoever has the link"


class PasswordReset(Link):
    user = models.ForeignKey(User, models.CASCADE, related_name="resets")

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
