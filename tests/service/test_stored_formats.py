"""What a release stored, every later release opens whole.

tests/fixtures/ holds one instance as an SQLite dump and as a backup, and a `bayeskeep/1` file. They are named after the
release that wrote them, and are never written again. Their names and numbers are made up, and their experts simulated.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client

import bayeskeep as bk
from networks.core.constraint_json import ConstraintShape
from networks.core.formats import read_bytes, write_bytes
from networks.core.formats.bayeskeep_json.network import NetworkShape
from networks.core.formats.bayeskeep_json.node import NodeInFile
from networks.core.inference import joint
from networks.core.node import DETAILS
from networks.models import Version
from networks.services.load_version import load
from networks.services.store_version import store
from tests.support.jobs import run_pending

FIXTURES = Path(__file__).parents[1] / "fixtures"
COUGH = [0.5, 0.390625, 0.109375, 0.5, 0.28125, 0.21875, 0, 0.5625, 0.4375, 0, 0.125, 0.875]


def test_the_native_file():
    data = (FIXTURES / "0.1.0.json").read_bytes()
    stated, reading = json.loads(data), read_bytes(data, "0.1.0.json")
    assert stated.keys() == NetworkShape.model_fields.keys() - {"details", "cases", "checksums"}
    later = {*DETAILS, "rule", "experience"}
    assert {key for node in stated["nodes"] for key in node} == NodeInFile.model_fields.keys() - later
    keys = {key for constraint in stated["constraints"] for key in constraint}
    assert keys == ConstraintShape.model_fields.keys() - {"stated", "n", "prior_n"}  # which that release did not write

    network = reading.network
    written = json.loads(write_bytes(network, "json", reading.record))
    assert written == stated | {"checksums": written["checksums"]}
    assert joint(network, ["virus", "pollen"]).ravel() == pytest.approx([0.2, 0.1, 0.2, 0.5])
    assert network.source["virus"].table.tolist() == [0.25, 0.75]
    assert network["cough"].generator.table().ravel().tolist() == COUGH
    assert network["rash"].unassessed_rows.tolist() == [2]
    assert bk.solve(bk.accept_fillers(network)).expected_utility == pytest.approx(77.5625)


def check_the_instance():
    """Runs in the instance, and reads it as its people and programs would."""
    client = Client(headers={"Host": "localhost"})

    def read(path, credentials="Bearer the engineer's token", **query):
        response = client.get(f"/api/v1/{path}", query, headers={"Authorization": credentials})
        assert response.status_code == 200, (path, response.content)
        return response.json()

    def columns(path, *keys, **options):
        return [tuple(found[key] for key in keys) for found in read(path, **options)["results"]]

    def send(path, **body):
        return client.post(f"/api/v1/{path}", body, "application/json").json()

    assert client.post("/sign-in/", {"username": "owner", "password": "a long test password"}).status_code == 302
    assert columns("networks/", "name", "description", "subject", "role") == [
        ("clinic", "purpose", "patients", "engineer")
    ]
    at = f"networks/{read('networks/')['results'][0]['id']}/"
    assert columns(at + "members/", "username", "role") == [(role, role) for role in ("engineer", "owner", "viewer")]
    assert columns(at + "versions/", "number", "message", "author") == [
        (3, "integrating", "engineer"),
        (2, "assessing", "engineer"),
        (1, "Imported from file", "owner"),
    ]

    first, last = (read(f"{at}versions/{number}/network/") for number in (1, 3))
    nodes = {node["name"]: node for node in last["nodes"]}
    assert first["origins"] == {"pollen": [["not assessed", 2]]}
    assert (nodes["virus"]["title"], nodes["virus"]["outcome_titles"]) == ("title", ["caught", ""])
    assert (nodes["cough"]["table"], nodes["cough"]["noisy_max"]["leak"]) == (COUGH, [0, 0.125, 0.875])
    assert (nodes["treatment"]["kind"], nodes["comfort"]["table"]) == ("decision", [60, 0, 80, 100])
    survey = {"name": "survey", "variables": ["virus", "pollen"], "table": [0.2, 0.1, 0.2, 0.5], "source": "source"}
    assert (last["constraints"], list(last["observed"].values())) == ([survey], ["true"])
    found = send(at + "query/", evidence={"virus": "present"})["probabilities"]["pollen"]
    assert found == pytest.approx({"high": 2 / 3, "low": 1 / 3}, abs=1e-5)
    assert send(at + "solve/")["expected_utility"] == pytest.approx(81.875, abs=1e-3)
    assert columns(at + "rows/", "numbers", "versions", node="pollen", version=2) == [([0.375, 0.625], [2, 2])]
    assert columns(at + "cases/", "name", "evidence", "outcomes", "range", "passed") == [
        ("case", {"virus": ["present"]}, ["severe"], [0.4, 0.6], True),
        ("usually well", {}, ["absent"], None, True),
    ]

    assert columns(at + "changes/", "number", "title", "status", "base") == [
        (6, "grading", "draft", 3),
        (5, "renaming", "in_review", 3),
        (4, "lowering", "in_review", 3),
        (3, "integrating", "merged", 2),
        (2, "retitling", "draft", 2),
        (1, "assessing", "merged", 1),
    ]
    assert columns(at + "changes/1/timeline/", "act", "actor", "comment") == [
        ("commented", "owner", "comment"),
        ("proposed", "engineer", ""),
        ("approved", "owner", ""),
        ("merged", "engineer", ""),
    ]
    (row,) = read(at + "changes/1/review/rows/", node="pollen")["results"]
    assert [(said["name"], said["numbers"], said["comment"]) for said in row["answers"]] == [
        ("assessor", [0.375], "grounds")
    ]
    assert columns(at + "changes/6/assignments/", "name", "done") == [("expert", 4), ("rival_name", 4), ("engineer", 4)]
    questions = columns("assignment/questions/", "answer", "text", credentials="Link the expert's link")
    assert [(answer["numbers"], answer["comment"]) for answer, _ in questions] == [([0.125], "remark")] * 4
    assert any("phrase" in text for _, text in questions)
    assert columns(at + "audit/", "action", "actor")[-1] == ("created the network", "owner")

    pages = [f"changes/{number}/{tab}" for number in range(1, 7) for tab in ("", "answers/", "review/")]
    for page in ("", "history/", "constraints/", "cases/", "files/", "settings/", *pages):
        assert client.get(f"/{at}{page}").status_code == 200, page

    for version in Version.objects.all():
        with transaction.atomic():
            assert store(version.network, load(version), None, version.author, "Again").digest == version.digest
            transaction.set_rollback(True)

    # What was under way can be finished: the approval still names the proposal, and the answers still apply.
    digest = read(at + "changes/5/review/")["digest"]
    assert send(at + "changes/5/merge/", digest=digest) == {"version": 4, "digest": digest}
    assert send(at + "changes/6/rebase/")["base"] == 4
    send(at + "changes/6/propose/")
    run_pending()
    row = read(at + "changes/6/review/rows/", node="cough")["results"][0]
    assert sorted(said["numbers"] for said in row["answers"]) == [[0.125], [0.25], [0.3137]]


@pytest.fixture
def empty(new_server):
    """With the product's own settings, which read the stored passwords."""
    return lambda **environment: new_server(DJANGO_SETTINGS_MODULE="bayeskeep.settings", **environment)


def test_the_database(empty):
    instance = empty()
    (instance.home / "bayeskeep.sqlite3").unlink()
    with closing(sqlite3.connect(instance.home / "bayeskeep.sqlite3")) as database:
        database.executescript(gzip.decompress((FIXTURES / "0.1.0.sql.gz").read_bytes()).decode())
    instance.call(check_the_instance)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_the_backup(empty, request, database):
    instance = empty(
        **{"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if database == "postgres" else {}
    )
    restored = instance.run("restore", FIXTURES / "0.1.0.zip")
    assert restored.returncode == 0, restored.stderr
    instance.call(check_the_instance)
