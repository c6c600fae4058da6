"""`bayeskeep serve` alone, on SQLite."""

import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.service.sample_jobs import SampleJob, has_ended
from tests.support.programs import wait_for


@pytest.mark.slow
def test_a_job_that_never_reports_holds_up_no_other_and_can_be_cancelled(server):
    owner = server.user("owner")
    stuck = SampleJob(server, owner, then="hang")
    pid = stuck.pid()
    assert SampleJob(server, owner).ending() == ("succeeded", 1, 1)
    owner.api.post(f"jobs/{stuck.id}/cancel/")
    wait_for(lambda: has_ended(pid))
    assert stuck.ending() == ("cancelled", 1, 0)


@pytest.mark.parametrize(("then", "cause"), [("die", "memory"), ("run out of space", "disk")])
def test_a_job_that_never_gets_through_stops_being_retried(server, then, cause):
    job = SampleJob(server, server.user("owner"), then=then)
    assert job.ending() == ("failed", 3, 0)
    assert cause in job.read()["error"]["message"]


def test_one_person_cannot_take_every_place(server, settings):
    owner = server.user("owner")
    stuck = [SampleJob(server, owner, then="hang") for _ in range(settings.JOBS_AT_ONCE)]
    assert SampleJob(server, server.user("engineer")).ending() == ("succeeded", 1, 1)
    assert stuck[-1].read()["status"] == "queued"
    for job in reversed(stuck):
        owner.api.post(f"jobs/{job.id}/cancel/")


def test_what_a_job_does_on_commit_is_not_cut_short(server, tmp_path):
    SampleJob(server, server.user("owner"), touch_later=str(tmp_path / "mark"))
    wait_for((tmp_path / "mark").exists)


def test_posts_that_race_with_one_key_make_one_thing(server):
    api = server.user("owner").api

    def post(_):
        return api.post("account/tokens/", json={"name": "raced"}, headers={"Idempotency-Key": "one"}).status_code

    with ThreadPoolExecutor(8) as pool:
        assert {201} <= set(pool.map(post, range(8))) <= {201, 409}
    assert [token["name"] for token in api.get("account/tokens/").json()["results"]].count("raced") == 1


def test_a_silent_job_keeps_its_lease_until_the_time_limit(start_server):
    server = start_server(BAYESKEEP_JOB_LEASE_SECONDS=3, BAYESKEEP_JOB_SECONDS=5)
    job = SampleJob(server, server.user("owner"), then="hang")
    assert job.ending() == ("failed", 1, 0)
    assert job.read()["error"]["code"] == "timed_out"


def test_jobs_outlive_kills_and_a_full_disk(start_server, tmp_path):
    server = start_server(BAYESKEEP_JOB_LEASE_SECONDS=3)
    owner, web, gate = server.user("owner"), server.processes["serve"], tmp_path / "gate"

    job = SampleJob(server, owner, wait_for=str(gate))
    pid = job.pid()
    forking_server = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    assert os.getpgid(forking_server) == web.popen.pid != forking_server
    os.kill(forking_server, signal.SIGKILL)
    wait_for(lambda: has_ended(pid) and job.pid() != pid)

    pid = job.pid()
    web.kill()
    wait_for(lambda: has_ended(pid))
    gate.touch()
    web.start()
    server.wait()
    assert job.ending() == ("succeeded", 3, 1)

    # A cap on the size of the web process's files makes its writes fail as a full disk would.
    _, ceiling = resource.prlimit(
        web.popen.pid, resource.RLIMIT_FSIZE, (1, resource.getrlimit(resource.RLIMIT_FSIZE)[1])
    )
    refused = owner.api.post("account/tokens/", json={"name": "refused"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "disk_full")
    assert owner.api.get("account/").ok
    resource.prlimit(web.popen.pid, resource.RLIMIT_FSIZE, (ceiling, ceiling))
    assert owner.api.post("account/tokens/", json={"name": "kept"}).ok
    assert [token["name"] for token in owner.api.get("account/tokens/").json()["results"]] == ["kept", "tests"]
