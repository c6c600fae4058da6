"""Every change of a job's status, each one a conditional UPDATE.

    queued --claim--> running --> succeeded, failed
       ^-----release-----'        cancelled, from either

A claim counts an attempt and takes a lease. All that the attempt writes is conditional on its number, so a worker that
was given up for dead, and wakes, can change nothing. Leases are in the database's time, since workers' clocks differ.
"""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Expression, F, OuterRef, QuerySet
from django.db.models.functions import Now

from groundwork.refusals import Refusal
from jobs.kinds import Save
from jobs.models import ACTIVE, Job, Status

ATTEMPTS = 3
VANISHED = "The server or worker that ran it was killed, or lost touch with the database."


def lease_end() -> Expression:
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def ready() -> QuerySet[Job]:
    """The queued jobs, oldest first. Jobs with one key take turns, so that the latest result is stored last."""
    rival = Job.objects.filter(status=Status.RUNNING, kind=OuterRef("kind"), key=OuterRef("key")).exclude(key="")
    return Job.objects.filter(~Exists(rival), status=Status.QUEUED).order_by("created")


@transaction.atomic
def claim(job_id: UUID | str) -> Job | None:
    """Begins an attempt at the job, unless another worker has, or it is not ready."""
    job = ready().filter(pk=job_id)
    if job.update(status=Status.RUNNING, attempt=F("attempt") + 1, due=lease_end(), started=Now()):
        return Job.objects.get(pk=job_id)
    return None


def claim_next() -> Job | None:
    """Claims the oldest job that is ready, if there is one."""
    while job_id := ready().values_list("pk", flat=True).first():
        if job := claim(job_id):
            return job
    return None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this attempt holds it."""
    return Job.objects.filter(pk=job.pk, status=Status.RUNNING, attempt=job.attempt)


def renew(job: Job) -> None:
    """Extends the lease, to show that the attempt is alive."""
    held(job).update(due=lease_end())


@transaction.atomic
def succeed(job: Job, save: Save) -> None:
    """Stores the result together with the status, if this attempt still holds the job."""
    # The status goes first, which locks the row against a cancellation or a sweep until the result is in.
    if held(job).update(status=Status.SUCCEEDED, finished=Now(), fraction=1):
        done = save()
        Job.objects.filter(pk=job.pk).update(
            result=done.result, link=done.link, message=done.label, network=done.network or job.network
        )


def fail(job: Job, refusal: Refusal) -> None:
    held(job).update(**_failure(refusal))


def release(attempts: QuerySet[Job], cause: str) -> None:
    """Puts jobs whose attempts broke off back in the queue. One that has no attempt left fails, naming `cause`."""
    refusal = Refusal(500, "interrupted", f"This job was tried {ATTEMPTS} times and never finished. {cause}")
    attempts.filter(attempt__gte=F("restarts") + ATTEMPTS).update(**_failure(refusal))
    attempts.filter(attempt__lt=F("restarts") + ATTEMPTS).update(**_queued_again())


def hand_back(job: Job) -> None:
    """Puts a job back in the queue because its worker is shutting down, which costs it no attempt."""
    held(job).update(restarts=F("restarts") + 1, **_queued_again())


def release_expired() -> None:
    """Releases the jobs whose leases have run out."""
    expired = Job.objects.filter(status=Status.RUNNING, due__lt=Now())
    # Even an UPDATE of nothing takes SQLite's one write lock.
    if expired.exists():
        release(expired, VANISHED)


def cancel(jobs: QuerySet[Job]) -> int:
    return jobs.filter(status__in=ACTIVE).update(status=Status.CANCELLED, finished=Now())


def _queued_again() -> dict[str, Any]:
    return {"status": Status.QUEUED, "due": Now(), "message": "Starting again", "fraction": None, "detail": {}}


def _failure(refusal: Refusal) -> dict[str, Any]:
    return {"status": Status.FAILED, "finished": Now(), **refusal.as_json()}
