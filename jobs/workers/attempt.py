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
LEAP = 0.1


class Stopped(BaseException):
    """The job was cancelled, or given to another worker. Not an `Exception`, so that no computation catches it."""


class Reporter:
    """Writes a job's progress to its row a few times a second, and raises `Stopped` once the job is not ours."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.last, self.fraction = -math.inf, 0.0

    def __call__(self, message: str, fraction: float | None = None, detail: dict[str, Any] | None = None) -> None:
        fraction = None if fraction is None or math.isnan(fraction) else min(max(float(fraction), 0), 1)
        # A leap is never dropped, since it may begin a long step that reports nothing more.
        is_leap = fraction is not None and fraction - self.fraction >= LEAP
        if time.monotonic() - self.last < REPORT_SECONDS and not is_leap:
            return
        try:
            if not lifecycle.held(self.job).update(message=message, fraction=fraction, detail=detail or {}):
                raise Stopped
        except (OperationalError, InterfaceError):
            # The computation needs no database, which may well be back before it ends.
            close_old_connections()
        self.last, self.fraction = time.monotonic(), fraction or self.fraction


def attempt(job: Job) -> None:
    """Runs the job and stores how it ended. Trouble with the database or disk is raised, so that it is tried again."""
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
