"""Starting, finding and cancelling jobs. A job that is started in a transaction runs once that commits.

    job = submit(CHECK, user, {"version": 3}, network=network.pk)           # a person asked for it
    job = ensure(RANK, f"{assignment.pk}", {...}, network=network.pk)       # the system needs it

The caller has checked that the user may do the work. REST answers `jobs.api.jobs.accepted(job)`.
"""

import time
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from groundwork.budget import BUDGET, BUSY
from groundwork.errors import Busy, Error, Stale, TooLarge
from jobs import lifecycle
from jobs.kinds import KINDS, Action, Kind
from jobs.models import ACTIVE, Job, Status
from jobs.workers import broker, embedded

Now = TypeVar("Now")
Later = TypeVar("Later")

RETRY_AFTER = timedelta(minutes=1)
POLL_SECONDS = 0.25


def now_or_later(is_quick: bool, wait: bool, now: Callable[[], Now], later: Callable[[], Later]) -> Now | Later:
    """Does work `now` if it is quick or the caller will `wait`, and otherwise calls `later`, which starts a job.

    Long work that is waited for takes its turn in the budget, so that it cannot hold all of the server's threads.
    """
    if not (is_quick or wait):
        return later()
    with nullcontext() if is_quick else BUDGET.reserved():
        return now()


def awaited(job: Job) -> Job:
    """Waits for a job to succeed, or raises its error. The wait takes a turn in the budget, since it holds a thread."""
    deadline = time.monotonic() + settings.JOB_SECONDS
    with BUDGET.reserved():
        while job.is_active:
            if time.monotonic() > deadline:
                raise Busy(BUSY)
            time.sleep(POLL_SECONDS)
            job.refresh_from_db()
    if job.status != Status.SUCCEEDED:
        raise Error(job.error["message"] if job.error else "The job was cancelled.")
    return job


@transaction.atomic
def submit(kind: Kind, user: User, arguments: dict[str, Any], network: UUID | None = None) -> Job:
    """Queues a job that a user asked for, within their limit of unfinished jobs."""
    # Locks the user's row, so that requests that race are counted one after another.
    User.objects.filter(pk=user.pk).update(is_active=F("is_active"))
    if Job.objects.filter(user=user, status__in=ACTIVE).count() >= settings.JOBS_PER_USER:
        raise TooLarge(f"You have {settings.JOBS_PER_USER} unfinished jobs. Wait for one to end, or cancel one.")
    fields = {"title": kind.title, "arguments": arguments, "network": network, "due": lifecycle.lease_end()}
    return _announced(Job.objects.create(kind=kind.name, user=user, **fields))


@transaction.atomic
def ensure(kind: Kind, key: str, arguments: dict[str, Any], network: UUID | None = None) -> Job:
    """Queues a job that the system needs, or reuses one with the same `key` that has yet to start.

    It counts against nobody's limit, and never runs beside another with its key.
    """
    fields = {"title": kind.title, "arguments": arguments, "network": network, "due": lifecycle.lease_end()}
    job, _ = Job.objects.update_or_create(fields, kind=kind.name, key=key, status=Status.QUEUED, attempt=0)
    return _announced(job)


def ensure_unless_recent(kind: Kind, key: str, arguments: dict[str, Any], network: UUID | None = None) -> Job:
    """Like `ensure`, but returns a job that is running or has just failed, so that a polling page starts no other."""
    job = latest(kind, key)
    if job and (job.is_active or (job.error and job.finished and timezone.now() - job.finished < RETRY_AFTER)):
        return job
    return ensure(kind, key, arguments, network)


def latest(kind: Kind, key: str) -> Job | None:
    return Job.objects.filter(kind=kind.name, key=key).first()


def _announced(job: Job) -> Job:
    transaction.on_commit(lambda: broker.announce(job.pk) if settings.REDIS_URL else embedded.wake.set(), robust=True)
    return job


def allowed(user: User, job: Job, action: Action) -> bool:
    return job.kind in KINDS and KINDS[job.kind].allows(user, job, action)


def started_by(user: User) -> QuerySet[Job]:
    """The jobs that the user started and may still see. Permission is checked once for each kind and network."""
    own = Job.objects.filter(user=user)
    jobs = own.defer("arguments", "result")
    for group in own.order_by().values("kind", "network").distinct():
        if not allowed(user, own.filter(**group)[0], "see"):
            jobs = jobs.exclude(**group)
    return jobs


def find(user: User, job_id: UUID) -> Job:
    job = get_object_or_404(Job, pk=job_id)
    if not allowed(user, job, "see"):
        raise Http404
    return job


def cancel(user: User, job: Job) -> None:
    if not allowed(user, job, "cancel"):
        raise PermissionDenied("Your role does not allow you to cancel this job.")
    lifecycle.cancel(Job.objects.filter(pk=job.pk))
    job.refresh_from_db()
    if job.status != Status.CANCELLED:
        raise Stale(f"This job has already {job.status}.")
