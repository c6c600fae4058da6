"""Running jobs on Celery workers. A message only names a row, so losing or repeating one does no harm.

Celery's own redelivery is not used: with Redis it waits for a visibility timeout that must outlast the longest job, and
it never gives up on a job that kills its worker. The sweep announces again whatever the table shows to be waiting.
"""

import logging
from uuid import UUID

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from groundwork.errors import Error
from jobs import lifecycle
from jobs.supervisor import supervise, surviving_outages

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
    close_old_connections()
    with surviving_outages():
        if job := lifecycle.claim(job_id):
            supervise(job)
            # The job itself, if it was interrupted, or one that waited for its turn.
            again = lifecycle.ready().filter(**({"kind": job.kind, "key": job.key} if job.key else {"pk": job.pk}))
            for waiting in list(again.values_list("pk", flat=True)):
                announce(waiting)


def announce(job_id: UUID) -> bool:
    try:
        run.delay(str(job_id))
    except OperationalError as error:
        log.warning("Redis is away, so job %s is left to the sweep: %s", job_id, error)
        return False
    return True


def ping() -> None:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError as error:
        raise Error(f"Redis cannot be reached: {error}") from None


def sweep() -> None:
    with surviving_outages():
        lifecycle.release_expired()
        for job_id in list(lifecycle.ready().filter(due__lte=Now()).values_list("pk", flat=True)):
            if not announce(job_id):
                return
            lifecycle.ready().filter(pk=job_id).update(due=lifecycle.lease_end())
