"""Runs jobs without Redis: a thread of the web process claims them, and starts a thread to supervise each."""

import atexit
import logging
import multiprocessing.util  # noqa: F401 (its exit handler waits for the jobs, so it is registered before ours)
from threading import Event, Thread

from django.conf import settings
from django.db import connection

from jobs import lifecycle
from jobs.models import Job
from jobs.workers.supervisor import stopping, supervise, surviving_outages

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5

wake = Event()


def start() -> None:
    """Runs jobs until the process exits, and then hands the unfinished ones back to the queue."""
    dispatcher = Thread(target=_dispatch, name="jobs", daemon=True)
    dispatcher.start()
    atexit.register(_stop, dispatcher)


def _stop(dispatcher: Thread) -> None:
    stopping.set()
    wake.set()
    dispatcher.join()


def _dispatch() -> None:
    running: set[Job] = set()
    while running or not stopping.is_set():
        wake.clear()
        try:
            with surviving_outages():
                lifecycle.release_expired()
                _start_waiting_jobs(running)
        except Exception:
            log.exception("Jobs could not be started.")
        wake.wait(POLL_SECONDS)


def _start_waiting_jobs(running: set[Job]) -> None:
    waiting = lifecycle.ready().exclude(pk__in=[job.pk for job in running.copy()])
    for job_id, user in list(waiting.values_list("pk", "user")):
        users = [job.user_id for job in running.copy()]
        # The last slot is kept from whoever has one, so that one person's long fits hold up nobody else.
        slots = settings.JOBS_AT_ONCE - (user is not None and user in users)
        if len(users) < slots and not stopping.is_set() and (job := lifecycle.claim(job_id)):
            running.add(job)
            Thread(target=_run, args=(job, running), daemon=True).start()


def _run(job: Job, running: set[Job]) -> None:
    try:
        supervise(job)
    finally:
        running.remove(job)
        wake.set()
        connection.close()
