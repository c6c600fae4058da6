"""Files on their way into or out of a job. They are in the database, since a worker may be on another machine."""

from datetime import timedelta

from django.utils import timezone

from jobs.chores import chore
from jobs.models import Job
from networks.models import JobFile

KEPT = timedelta(hours=1)


def keep_file(job: Job, data: bytes) -> None:
    JobFile.objects.create(job=job, data=data)


@chore
def discard_old_files() -> None:
    """Exports, and the uploads of jobs that were cancelled or killed."""
    JobFile.objects.filter(job__finished__lt=timezone.now() - KEPT).delete()
