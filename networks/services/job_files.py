"""Stores the uploaded file that a job reads, or the exported file that it writes.

The files are in the database, since a worker may be on another machine.
"""

from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from groundwork.limits import MIB
from groundwork.shapes import Json
from jobs.chores import chore
from jobs.kinds import Kind
from jobs.models import Job
from jobs.services import submit
from networks.models import JobFile

LIFETIME = timedelta(hours=1)
PART_BYTES = 4 * MIB


def keep_file(job: Job, data: bytes) -> None:
    """Store a file in parts, so that it can be sent without being in memory all at once."""
    for start in range(0, len(data) or 1, PART_BYTES):
        JobFile.objects.create(job=job, data=data[start : start + PART_BYTES])


@transaction.atomic
def submit_with_file(kind: Kind, user: User, arguments: Json, data: bytes, network: UUID | None = None) -> Job:
    """Queue a job that a user asked for, together with the file that it will read."""
    keep_file(job := submit(kind, user, arguments, network), data)
    return job


def has_file(job: Job) -> bool:
    return JobFile.objects.filter(job=job).exists()


def file_parts(job: Job) -> Iterator[bytes]:
    for pk in JobFile.objects.filter(job=job).order_by("pk").values_list("pk", flat=True):
        yield bytes(JobFile.objects.get(pk=pk).data)


def whole_file(job: Job) -> bytes:
    """The job's file, which is empty once it has been discarded."""
    return b"".join(file_parts(job))


def discard_file(job: Job) -> None:
    JobFile.objects.filter(job=job).delete()


@chore
def discard_old_files() -> None:
    """Delete old exports, and the uploads of jobs that failed or were cancelled."""
    JobFile.objects.filter(job__finished__lt=timezone.now() - LIFETIME).delete()
