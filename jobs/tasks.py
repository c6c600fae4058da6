"""Chores that delete old jobs, and the expired sessions and links of `accounts`, which cannot import this app."""

from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.models import Invitation, PasswordReset
from jobs.chores import chore
from jobs.models import Job, Status


@chore
def forget_what_has_expired() -> None:
    SessionStore.clear_expired()
    Invitation.objects.filter(expires__lt=timezone.now()).delete()
    PasswordReset.objects.filter(expires__lt=timezone.now()).delete()


@chore
def forget_superseded_jobs() -> None:
    """Deletes the system's old jobs where a later one has the same key. It starts one for nearly every answer."""
    same = Job.objects.filter(kind=OuterRef("kind"), key=OuterRef("key"))
    later = same.filter(created__gt=OuterRef("created"), status=Status.SUCCEEDED)
    Job.objects.exclude(key="").filter(Exists(later), finished__lt=timezone.now() - timedelta(days=1)).delete()
