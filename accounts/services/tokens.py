"""Creates, revokes and checks API tokens, which are shown once and sent as `Authorization: Bearer <token>`."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import OperationalError, transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import Token, User
from accounts.services import audit
from groundwork.secrets import digest, new_secret

# Noting every use would turn each read into a write.
USE_NOTED_EVERY = timedelta(hours=1)


@transaction.atomic
def create(user: User, name: str) -> tuple[Token, str]:
    """A new token, and its secret."""
    secret = new_secret()
    audit.record(user, "created an API token", name)
    return Token.objects.create(user=user, name=name, digest=digest(secret)), secret


@transaction.atomic
def revoke(user: User, token_id: UUID) -> None:
    token = get_object_or_404(Token, user=user, pk=token_id)
    audit.record(user, "revoked an API token", token.name)
    token.delete()


def bearer(secret: str) -> User | None:
    """The active user whose token this is, if any."""
    token = Token.objects.filter(digest=digest(secret), user__is_active=True).select_related("user").first()
    if token and (not token.last_used or token.last_used < timezone.now() - USE_NOTED_EVERY):
        # Reading must go on working when the disk is full.
        with suppress(OperationalError):
            Token.objects.filter(pk=token.pk).update(last_used=timezone.now())
    return token.user if token else None
