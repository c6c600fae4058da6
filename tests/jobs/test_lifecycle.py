from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from accounts.models import AuditEntry
from groundwork.errors import Stale, TooLarge
from jobs import lifecycle, services
from jobs.chores import CHORES
from jobs.kinds import KINDS, Kind
from jobs.models import Job
from jobs.workers.attempt import Reporter, Stopped, attempt
from tests.jobs.samples.tasks import SAMPLE
from tests.support.jobs import run_pending


def results():
    return AuditEntry.objects.filter(action="saved a result").count()


def expire_leases():
    Job.objects.update(due=timezone.now() - timedelta(seconds=5))
    lifecycle.release_expired()


def test_a_result_is_stored_with_the_status_and_keeps_its_order(owner, run_jobs):
    services.submit(SAMPLE, owner, {"link": "/there/"})
    (job,) = run_jobs()
    assert (job.status, job.link, list(job.result), results()) == ("succeeded", "/there/", ["z", "a"], 1)


def test_an_error_fails_the_job_with_its_message_and_detail(owner, run_jobs):
    services.submit(SAMPLE, owner, {"then": "conflict"})
    (job,) = run_jobs()
    assert job.error == {"code": "conflict", "message": "A and B clash.", "detail": {"constraints": ["A", "B"]}}


def test_an_error_while_saving_stores_nothing(owner, run_jobs):
    services.submit(SAMPLE, owner, {"then": "refuse to save"})
    (job,) = run_jobs()
    assert (job.status, job.result, results()) == ("failed", None, 0)


def test_a_fault_is_logged_and_not_shown(owner, caplog):
    services.submit(SAMPLE, owner, {"then": "crash"})
    (job,) = run_pending()
    assert job.status == "failed"
    assert "private" in caplog.text
    assert "private" not in str(job.error)


def test_a_database_outage_leaves_the_job_for_another_attempt(owner, monkeypatch):
    def run(job, progress):
        raise OperationalError

    monkeypatch.setitem(KINDS, "sample", Kind("sample", "", run, SAMPLE.allows))
    job = lifecycle.claim(services.submit(SAMPLE, owner, {}).pk)
    with pytest.raises(OperationalError):
        attempt(job)
    assert lifecycle.held(job).exists()


def test_a_job_is_claimed_once_and_keeps_its_lease(owner):
    job = services.submit(SAMPLE, owner, {})
    assert lifecycle.claim(job.pk).attempt == 1
    lifecycle.release_expired()
    assert lifecycle.claim(job.pk) is None


def test_a_worker_given_up_for_dead_can_change_nothing(owner):
    first = lifecycle.claim(services.submit(SAMPLE, owner, {}).pk)
    save = SAMPLE.run(first, Reporter(first))
    expire_leases()
    second = lifecycle.claim(first.pk)
    lifecycle.succeed(first, save)
    with pytest.raises(Stopped):
        Reporter(first)("Still here")
    assert results() == 0
    attempt(second)
    assert results() == 1


def test_attempts_are_capped(owner):
    job = services.submit(SAMPLE, owner, {})
    while lifecycle.claim(job.pk):
        expire_leases()
    job.refresh_from_db()
    assert (job.status, job.attempt, job.error["code"]) == ("failed", 3, "interrupted")


def test_a_job_cancelled_before_it_saves_stores_nothing(owner):
    job = lifecycle.claim(services.submit(SAMPLE, owner, {}).pk)
    save = SAMPLE.run(job, Reporter(job))
    services.cancel(owner, job)
    lifecycle.succeed(job, save)
    assert (Job.objects.get().status, results()) == ("cancelled", 0)


def test_a_finished_job_cannot_be_cancelled(owner, run_jobs):
    job = services.submit(SAMPLE, owner, {})
    run_jobs()
    with pytest.raises(Stale, match="already succeeded"):
        services.cancel(owner, job)


def test_a_user_has_a_limit_and_the_system_has_none(owner, engineer, settings, run_jobs):
    settings.JOBS_PER_USER = 1
    services.submit(SAMPLE, owner, {})
    with pytest.raises(TooLarge, match="unfinished jobs"):
        services.submit(SAMPLE, owner, {})
    services.submit(SAMPLE, engineer, {})
    services.ensure(SAMPLE, "a", {})
    services.ensure(SAMPLE, "b", {})
    assert len(run_jobs()) == 4
    assert services.submit(SAMPLE, owner, {}).is_active


def test_jobs_with_one_key_are_merged_while_waiting_and_take_turns(db):
    first = services.ensure(SAMPLE, "key", {"n": 1})
    assert services.ensure(SAMPLE, "key", {"n": 2}) == first
    running = lifecycle.claim(first.pk)
    assert running.arguments == {"n": 2}
    second = services.ensure(SAMPLE, "key", {"n": 3})
    assert services.latest(SAMPLE, "key") == second != first
    assert lifecycle.claim(second.pk) is None
    attempt(running)
    assert lifecycle.claim(second.pk) == second


def test_chores_forget_only_superseded_jobs_of_the_system(owner, run_jobs):
    for _ in range(2):
        last = services.ensure(SAMPLE, "key", {})
        services.submit(SAMPLE, owner, {})
        run_jobs()
    Job.objects.update(finished=timezone.now() - timedelta(days=2))
    for chore in CHORES:
        chore()
    assert (Job.objects.get(key="key"), owner.jobs.count()) == (last, 2)
