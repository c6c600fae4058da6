import pytest

from groundwork.refusals import UNEXPECTED
from jobs import lifecycle
from jobs.workers.attempt import attempt


def run_pending():
    """Runs every queued job in this process, and those that they start, and returns them as they ended."""
    ended = []
    while waiting := lifecycle.ready().first():
        job = lifecycle.claim(waiting.pk)
        attempt(job)
        job.refresh_from_db()
        ended.append(job)
    return ended


@pytest.fixture
def run_jobs(db):
    """`run_jobs()` runs the queued jobs. One may fail with an `Error`; any other exception fails the test."""

    def run():
        ended = run_pending()
        crashed = [job.kind for job in ended if job.error and job.error["code"] == UNEXPECTED.code]
        assert not crashed, "The captured log has the traceback."
        return ended

    return run
