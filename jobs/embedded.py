"""Running jobs without Redis: a thread of the web process claims them, and starts a thread to supervise each."""

import logging
from threading import Event, Thread

from django.conf import settings
from django.db import connection

from jobs import lifecycle
from jobs.models import Job
from jobs.supervisor import supervise, surviving_outages

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5

wake = Event()


def start() -> None:
    Thread(target=_dispatch, name="jobs", daemon=True).start()


def _dispatch() -> None:
    running: set[Job] = set()
    while True:
        wake.clear()
        try:
            with surviving_outages():
                lifecycle.release_expired()
                _fill(running)
        except Exception:
            log.exception("Jobs could not be started.")
        wake.wait(POLL_SECONDS)


def _fill(running: set[Job]) -> None:
    waiting = lifecycle.ready().exclude(pk__in=[job.pk for job in running.copy()])
    for job_id, user in list(waiting.values_list("pk", "user")):
        users = [job.user_id for job in running.copy()]
        # The last place is kept from whoever has one, so that one person's long fits hold up nobody else.
        places = settings.JOBS_AT_ONCE - (user is not None and user in users)
        if len(users) < places and (job := lifecycle.claim(job_id)):
            running.add(job)
            Thread(target=_run, args=(job, running), daemon=True).start()


def _run(job: Job, running: set[Job]) -> None:
    try:
        supervise(job)
    finally:
        running.remove(job)
        wake.set()
        connection.close()
