"""One attempt at a claimed job: compute, report progress, and store the result or the reason for none."""

import logging
import math
import time
from typing import Any

from django.db import InterfaceError, OperationalError, close_old_connections

from groundwork.refusals import UNEXPECTED, refusal_for
from jobs import lifecycle
from jobs.kinds import KINDS
from jobs.models import Job

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.25


class Stopped(BaseException):
    """The job was cancelled, or given to another worker. Not an `Exception`, so that no computation catches it."""


class Reporter:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.last = -math.inf

    def __call__(self, message: str, fraction: float | None = None, detail: dict[str, Any] | None = None) -> None:
        if time.monotonic() - self.last < REPORT_SECONDS:
            return
        fraction = None if fraction is None or math.isnan(fraction) else min(max(float(fraction), 0), 1)
        try:
            if not lifecycle.held(self.job).update(message=message, fraction=fraction, detail=detail or {}):
                raise Stopped
        except (OperationalError, InterfaceError):
            # The computation needs no database, which may well be back before it ends.
            close_old_connections()
        self.last = time.monotonic()


def attempt(job: Job) -> None:
    """Trouble with the database or the disk is no fault of the job's, and is raised, for another attempt to follow."""
    try:
        lifecycle.succeed(job, KINDS[job.kind].run(job, Reporter(job)))
    except Stopped:
        pass
    except Exception as error:
        refusal = refusal_for(error)
        if refusal.status == 503:
            raise
        if refusal is UNEXPECTED:
            log.exception("Job %s (%s) failed.", job.pk, job.kind)
        lifecycle.fail(job, refusal)
