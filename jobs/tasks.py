"""Housekeeping for the apps below this one, which cannot declare chores themselves."""

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from accounts.models import Invitation, PasswordReset
from jobs.chores import chore


@chore
def forget_what_has_expired() -> None:
    SessionStore.clear_expired()
    Invitation.objects.filter(expires__lt=timezone.now()).delete()
    PasswordReset.objects.filter(expires__lt=timezone.now()).delete()
