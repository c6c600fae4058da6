"""Runs jobs on Celery workers. A message only says to look at the table, so losing or repeating one does no harm.

Celery's own redelivery is not used: with Redis it waits for a visibility timeout that must outlast the longest job, and
it never gives up on a job that kills its worker. The sweep announces again whatever the table shows to be waiting.
"""

import logging
from uuid import UUID

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from groundwork.errors import Error
from jobs import lifecycle
from jobs.workers.supervisor import stopping, supervise, surviving_outages

log = logging.getLogger(__name__)

app = Celery("bayeskeep", broker=settings.REDIS_URL or None)
app.conf.update(
    task_default_queue="bayeskeep",
    task_ignore_result=True,
    # A request must not wait for Redis. Both retries have to be off: publishing's, and connecting's.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # Threads suffice, since they only supervise, and the processes of Celery's own pool may have no children.
    worker_pool="threads",
    worker_concurrency=settings.JOBS_AT_ONCE,
    # A busy worker must leave messages for an idle one.
    worker_disable_prefetch=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)


@app.task(name="bayeskeep.run")
def run(job_id: str) -> None:
    """Runs waiting jobs, oldest first, until none is left. Celery would fetch the next message only on its timer."""
    close_old_connections()
    with surviving_outages():
        while not stopping.is_set() and (job := lifecycle.claim_next()):
            supervise(job)


@signals.worker_shutting_down.connect
def _hand_jobs_back(**_: object) -> None:
    """Celery would wait for the jobs to end, and be killed by Docker or systemd long before."""
    stopping.set()


def announce(job_id: UUID) -> bool:
    """Tells a worker that a job is waiting. False if Redis cannot be reached."""
    try:
        run.delay(str(job_id))
    except OperationalError as error:
        log.warning("Redis is away, so job %s is left to the sweep: %s", job_id, error)
        return False
    return True


def ping() -> None:
    """Raises `Error` unless Redis answers."""
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError as error:
        raise Error(f"Redis cannot be reached: {error}") from None


def sweep() -> None:
    """Takes jobs back from workers that have vanished, and announces again those that have waited too long."""
    with surviving_outages():
        lifecycle.release_expired()
        for job_id in list(lifecycle.ready().filter(due__lte=Now()).values_list("pk", flat=True)):
            if not announce(job_id):
                return
            lifecycle.ready().filter(pk=job_id).update(due=lifecycle.lease_end())
