"""Runs a claimed job, in the web process and in a Celery worker alike.

The computation goes to another process, and the calling thread only watches it. So the lease is renewed, and a
cancellation or the time limit takes effect, even while the job is deep in one call that never reports.
"""

import logging
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from threading import Event
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from groundwork.refusals import DATABASE_AWAY, DISK_FULL, Refusal, refusal_for
from jobs import lifecycle
from jobs.models import Job, Status
from jobs.workers import process
from jobs.workers.attempt import attempt

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
AFTERMATH_SECONDS = 60
CAUSES = {74: DISK_FULL.message, 75: DATABASE_AWAY.message}
DIED = "Its process died, perhaps for want of memory."

stopping = Event()
"""Set when the server or worker is shutting down. Every supervisor then hands its job back."""


@contextmanager
def surviving_outages() -> Iterator[None]:
    """Carries on after the block if the database fails in it. Leases put right whatever was left undone."""
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        log.warning("The database failed: %s", error)
        connection.close()


def supervise(job: Job) -> None:
    """Runs one attempt to its end, and records why if that was neither a result nor a refusal."""
    child = _start(job)
    try:
        in_time = _watch(job, child)
    finally:
        child.kill()
        child.join()
    cause = CAUSES.get(child.exitcode or 0, DIED)
    child.close()
    # None of these changes a job that has ended.
    with surviving_outages():
        if stopping.is_set():
            lifecycle.hand_back(job)
        elif in_time:
            lifecycle.release(lifecycle.held(job), cause)
        else:
            message = f"This job was stopped at the time limit of {settings.JOB_SECONDS:,} seconds."
            lifecycle.fail(job, Refusal(413, "timed_out", message))


def _start(job: Job) -> BaseProcess:
    """Starts the attempt's process. It renews the lease meanwhile, in case the fork server is slow to start too."""
    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(process.start, "jobs.workers.supervisor.work", job.pk, job.attempt)
        while wait([starting], LOOK_SECONDS).not_done:
            with surviving_outages():
                lifecycle.renew(job)
        return starting.result()


def _watch(job: Job, child: BaseProcess) -> bool:
    """Waits until the process ends, the job is taken from it, or we shut down. False if time runs out first."""
    started = renewed = time.monotonic()
    while time.monotonic() - started < settings.JOB_SECONDS:
        child.join(LOOK_SECONDS)
        if not child.is_alive():
            return True
        with surviving_outages():
            if not lifecycle.held(job).exists():
                # What a job does on commit, such as sending mail, comes after it has succeeded.
                if Job.objects.filter(pk=job.pk, attempt=job.attempt, status=Status.SUCCEEDED).exists():
                    child.join(AFTERMATH_SECONDS)
                return True
            if time.monotonic() - renewed > settings.JOB_LEASE_SECONDS / 5:
                lifecycle.renew(job)
                renewed = time.monotonic()
        if stopping.is_set():
            return True
    return False


def work(job_id: UUID, number: int) -> None:
    """Runs in the attempt's process, whose exit code says what interrupted it."""
    try:
        for job in Job.objects.filter(pk=job_id, attempt=number):
            attempt(job)
    except Exception as error:
        log.exception("Job %s was interrupted.", job_id)
        sys.exit(next((code for code, cause in CAUSES.items() if cause == refusal_for(error).message), 1))
    finally:
        connection.close()
