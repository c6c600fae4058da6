"""A merge, experts' answers and an import, each cut off on a real server. Nothing is lost, doubled or left hanging."""

import gzip
import json
import os
import resource
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

import psycopg
import pytest
import requests
from django.utils import timezone

from accounts.models import User
from elicitation.assignments.models import Answer
from groundwork.limits import MIB
from groundwork.refusals import DISK_FULL
from jobs.models import Job
from networks.models import Cpt
from networks.services.uploads import start_import
from tests.access.world import populate, private
from tests.support.programs import wait_for
from tests.support.servers import Api

EXPERTS, MOST_REQUESTS = 8, 1_000


@pytest.fixture(params=["sqlite", "postgres"])
def instance(request, new_server):
    """A server that has yet to be started."""
    environment = {"DJANGO_SETTINGS_MODULE": "tests.service.fatal_settings", "BAYESKEEP_JOB_LEASE_SECONDS": 3}
    if request.param == "postgres":
        environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    return new_server(**environment)


def restart(server):
    server.processes["serve"].stop()
    server.processes["serve"].start()
    server.wait()


def test_the_web_process_is_killed_in_mid_merge(instance):
    api, world = instance.user("owner").api, instance.call(populate)
    network = f"networks/{world.network}/"
    change = f"{network}changes/{world.changes['approved']}/"
    instance.start()

    def merge(**headers):
        return api.post(change + "merge/", json={"digest": world.digests["approved"]}, headers=headers)

    def killed_before(statement, **headers):
        with pytest.raises(requests.ConnectionError):
            merge(**{"Kill-Before": statement}, **headers)
        assert instance.processes["serve"].popen.wait() == -signal.SIGKILL
        restart(instance)
        return state()

    def state():
        acts = [event["act"] for event in api.get(change + "timeline/").json()["results"]]
        (node,) = api.get(network + "nodes/", params={"node": private("cough")}).json()["results"]
        versions = api.get(network + "versions/").json()["count"]
        return api.get(change).json()["status"], versions, acts.count("merged"), node["outcomes"][1]

    # The event is the last row that a merge writes, and the receipt is written after the commit.
    assert killed_before('INSERT INTO "elicitation_event"') == ("in_review", 3, 0, private("mild"))
    merged = ("merged", 4, 1, private("slight"))
    assert killed_before('UPDATE "groundwork_receipt"', **{"Idempotency-Key": "merge"}) == merged
    wait_for(lambda: merge(**{"Idempotency-Key": "merge"}).json()["error"]["code"] == "interrupted")
    assert merge().status_code == 409
    assert state() == merged


def stored_comments():
    return Counter(Answer.objects.values_list("comment", flat=True))


def job_statuses():
    return set(Job.objects.values_list("status", flat=True))


def test_every_acknowledged_answer_outlives_the_process_that_holds_the_database(instance, request):
    """That is PostgreSQL, or with SQLite the web process. Each simulated expert repeats an answer until it is taken."""
    api = instance.start().user("owner").api
    changes = f"networks/{api.post('networks/example/').json()['id']}/changes/"
    path = changes + str(
        api.post(changes, json={"operations": [{"op": "reassess", "node": "season"}]}).json()["number"]
    )
    links = [api.post(f"{path}/assignments/", json={"name": f"Simulated {n}"}).json()["link"] for n in range(EXPERTS)]
    acknowledged, failures, enough = [], [], Event()

    def seated(link):
        expert = Api(instance.url, "")
        expert.headers["Authorization"] = f"Link {link['secret']}"
        return expert, expert.get("assignment/questions/").json()["results"][0]["id"]

    def keep_answering(expert, question):
        given = None
        for count in range(MOST_REQUESTS):
            given = given or {"comment": f"{id(expert)} {count}", "given_at": timezone.now().isoformat()}
            try:
                body = {"answers": [{"question": question, "numbers": [0.5], **given}]}
                outcome = expert.post("assignment/answers/", json=body).status_code
            except requests.RequestException:
                outcome = "no reply"
            if outcome == 200:
                acknowledged.append(given["comment"])
                given = None
            else:
                failures.append(outcome)
                time.sleep(0.1)
            if enough.is_set() and not given:
                return

    with ThreadPoolExecutor(EXPERTS) as pool:
        experts = [pool.submit(keep_answering, *seat) for seat in list(map(seated, links))]
        try:
            wait_for(lambda: len(acknowledged) >= 30)
            if "DATABASE_URL" in instance.environment:
                postgres, expected = request.getfixturevalue("postgres"), {503}
                postgres.crash()
                try:
                    wait_for(lambda: failures)
                finally:
                    postgres.start()
            else:
                expected = {"no reply"}
                restart(instance)
            so_far = len(acknowledged)
            wait_for(lambda: len(acknowledged) >= so_far + 30)
        finally:
            enough.set()
    for expert in experts:
        expert.result()

    assert set(failures) == expected
    assert instance.call(stored_comments) == Counter(set(acknowledged))
    wait_for(lambda: instance.call(job_statuses) == {"succeeded"})


def import_tables(username, parents):
    """Starts the import of a file that is small, and whose tables are not if there are many parents."""
    causes = [{"name": f"cause {i}", "outcomes": ["yes", "no"], "table": [0.5, 0.5]} for i in range(parents)]
    names, table = [cause["name"] for cause in causes], [0.25, 0.75] * 2**parents
    nodes = [*causes, {"name": "effect", "outcomes": ["yes", "no"], "parents": names, "table": table}]
    data = gzip.compress(json.dumps({"format": "bayeskeep/1", "nodes": nodes}).encode())
    return start_import(User.objects.get(username=username), data, "tables.json.gz").pk


def stored_tables():
    return Cpt.objects.count()


def cap_files(server, size):
    """In the server's processes, a write beyond `size` then fails as on a full disk."""
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError):
            if os.getpgid(int(entry.name)) == server.processes["serve"].popen.pid:
                ceiling = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
                resource.prlimit(int(entry.name), resource.RLIMIT_FSIZE, (size or ceiling, ceiling))


def cap_rows(server, size):
    """PostgreSQL does not take a cap on files for a full disk, so a trigger raises the error that a full disk does."""
    with psycopg.connect(server.environment["DATABASE_URL"], autocommit=True) as connection:
        connection.execute("DROP FUNCTION IF EXISTS is_full CASCADE")
        if size:
            connection.execute(
                f"""CREATE FUNCTION is_full() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                CREATE TRIGGER cap BEFORE INSERT ON networks_cpt FOR EACH ROW
                WHEN (length(NEW.entries) > {size}) EXECUTE FUNCTION is_full()"""
            )


def test_a_job_that_runs_out_of_space_fails_with_the_reason_and_stores_nothing(instance):
    owner, cap = instance.start().user("owner"), cap_rows if "DATABASE_URL" in instance.environment else cap_files

    def imported(parents):
        job = owner.api.finished(instance.call(import_tables, owner.username, parents))
        return job["status"], job["error"] and DISK_FULL.message in job["error"]["message"]

    assert imported(1) == ("succeeded", None)
    cap(instance, 2 * MIB)
    assert imported(18) == ("failed", True)
    assert imported(2) == ("succeeded", None)
    assert (owner.api.get("networks/").json()["count"], instance.call(stored_tables)) == (2, 2 + 3)
    cap(instance, None)
    assert imported(18) == ("succeeded", None)
    assert (owner.api.get("networks/").json()["count"], instance.call(stored_tables)) == (3, 2 + 3 + 19)
