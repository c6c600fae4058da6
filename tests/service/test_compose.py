"""The Compose file's own commands and environment, as real processes against PostgreSQL and Redis, under faults."""

import json
import os
import subprocess
import sysconfig
from urllib.parse import urlsplit

import psycopg
import pytest
import requests

from tests.jobs.samples import remote
from tests.service.sample_jobs import SampleJob, has_ended
from tests.support.programs import Redis, program, wait_for
from tests.support.servers import ROOT, Server

SECRETS = {"BAYESKEEP_SECRET_KEY": "for-this-test-" * 4, "POSTGRES_PASSWORD": "postgres1", "REDIS_PASSWORD": "redis1"}


def compose_config(environment):
    path = os.pathsep.join([os.environ["PATH"], "/usr/libexec/docker/cli-plugins", "/usr/local/lib/docker/cli-plugins"])
    command = [program("docker-compose", path=path), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=60)


@pytest.fixture(scope="module")
def services():
    config = compose_config(SECRETS)
    assert config.returncode == 0, config.stderr
    return json.loads(config.stdout)["services"]


@pytest.fixture(scope="module")
def stack(services, postgres, tmp_path_factory):
    """Only addresses differ from the file: every service is on loopback, at a free port."""
    home = tmp_path_factory.mktemp("stack")
    redis = Redis(home, services["redis"]["command"][1:])
    with psycopg.connect(postgres.new_database(), autocommit=True) as connection:
        connection.execute("CREATE ROLE bayeskeep LOGIN")
        connection.execute("CREATE DATABASE bayeskeep OWNER bayeskeep")
    server = Server(home, BAYESKEEP_JOB_LEASE_SECONDS=3)
    addresses = {
        "@postgres:5432": f"@127.0.0.1:{postgres.port}",
        "@redis:6379": f"@127.0.0.1:{redis.port}",
        "127.0.0.1:8000": urlsplit(server.url).netloc,
        "localhost:8000": urlsplit(server.url).netloc,
        "0.0.0.0": "127.0.0.1",
        "5432": str(postgres.port),
        "6379": str(redis.port),
        "8000": str(server.port),
    }

    def local(text):
        return next((text.replace(old, new) for old, new in addresses.items() if old in text), text)

    server.environment |= {name: local(value) for name, value in services["web"]["environment"].items()}
    server.environment |= services["redis"]["environment"]
    server.checks = [[local(word) for word in service["healthcheck"]["test"][1:]] for service in services.values()]
    server.redis = redis
    try:
        for name, service in (("serve", "web"), ("worker", "worker"), ("sweep", "sweep")):
            assert services[service]["environment"] == services["web"]["environment"]
            server.spawn(name, *map(local, services[service]["command"][1:]))
            server.wait()
        yield server
    finally:
        server.stop()
        redis.stop()
        print(server.output)


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret):
    config = compose_config({name: value for name, value in SECRETS.items() if name != secret})
    assert config.returncode != 0
    assert secret in config.stderr


def test_only_the_web_process_is_published_and_only_to_this_machine(services):
    published = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])]
    assert published == [("web", "127.0.0.1")]


def test_the_services_pass_their_health_checks_and_run_jobs(stack):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for check in set(map(tuple, stack.checks)):
        subprocess.run(check, env=stack.environment | {"PATH": path}, check=True, timeout=60)
    owner = stack.user("owner")
    assert SampleJob(stack, owner).ending() == ("succeeded", 1, 1)
    assert SampleJob(stack, owner, then="die").ending() == ("failed", 3, 0)


def test_a_worker_is_killed_in_mid_job(stack, tmp_path):
    job = SampleJob(stack, stack.user("owner"), wait_for=str(tmp_path / "gate"))
    pid = job.pid()
    stack.processes["worker"].kill()
    wait_for(lambda: has_ended(pid))
    (tmp_path / "gate").touch()
    stack.processes["worker"].start()
    assert job.ending() == ("succeeded", 2, 1)


def test_a_running_job_is_cancelled_and_a_queued_one_never_starts(stack, settings):
    owner = stack.user("owner")
    running = [SampleJob(stack, owner, then="hang") for _ in range(settings.JOBS_AT_ONCE)]
    pids = [job.pid() for job in running]
    queued = SampleJob(stack, owner)
    for job in (queued, *running):
        assert owner.api.post(f"jobs/{job.id}/cancel/").json()["status"] == "cancelled"
    wait_for(lambda: all(map(has_ended, pids)))
    assert SampleJob(stack, owner).ending() == ("succeeded", 1, 1)
    assert [job.ending() for job in running] == [("cancelled", 1, 0)] * len(running)
    assert queued.ending() == ("cancelled", 0, 0)


def test_a_free_slot_takes_the_next_job_without_waiting_for_a_message(stack, tmp_path):
    owner = stack.user("owner")
    running = SampleJob(stack, owner, wait_for=str(tmp_path / "gate"))
    running.pid()
    stack.redis.kill()
    try:
        waiting = SampleJob(stack, owner)
        (tmp_path / "gate").touch()
        assert waiting.ending() == ("succeeded", 1, 1)
    finally:
        stack.redis.start()


def test_a_worker_that_is_stopped_hands_its_job_back(stack, tmp_path):
    job, worker = SampleJob(stack, stack.user("owner"), wait_for=str(tmp_path / "gate")), stack.processes["worker"]
    job.pid()
    worker.popen.terminate()
    assert worker.popen.wait(60) == 0
    assert job.read()["status"] == "queued"
    assert stack.call(remote.restarts, job.id) == 1
    (tmp_path / "gate").touch()
    worker.start()
    assert job.ending() == ("succeeded", 2, 1)


def test_redis_is_killed(stack, tmp_path):
    owner = stack.user("owner")
    running = SampleJob(stack, owner, wait_for=str(tmp_path / "gate"))
    running.pid()
    stack.redis.kill()
    (tmp_path / "gate").touch()
    assert running.ending() == ("succeeded", 1, 1)
    unannounced = SampleJob(stack, owner)
    stack.redis.start()
    assert unannounced.ending() == ("succeeded", 1, 1)


def test_postgresql_crashes_as_a_job_ends(stack, postgres, tmp_path):
    job = SampleJob(stack, stack.user("owner"), wait_for=str(tmp_path / "gate"))
    pid = job.pid()
    postgres.crash()
    try:
        (tmp_path / "gate").touch()
        wait_for(lambda: has_ended(pid))
        assert job.read()["error"]["code"] == "unavailable"
        assert requests.get(f"{stack.url}/healthz", timeout=60).status_code == 503
    finally:
        postgres.start()
    assert job.ending() == ("succeeded", 2, 1)
