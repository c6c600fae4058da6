"""A database with stored plans and half-answered requests opens whole, and its requests can be finished.

tests/fixtures/stored-plans.sql.gz was written by commit bc35105, and is never written again. It holds the garden
network of `tests.support.networks`, and its experts are simulated.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.test import Client

from tests.support.jobs import run_pending

DUMP = Path(__file__).parents[1] / "fixtures" / "stored-plans.sql.gz"
ENGINEER, EXPERT = "Bearer the engineer's token", "Link the expert's link"


def check_the_instance():
    """Runs in the instance, and reads it as its people and programs would."""
    client = Client(headers={"Host": "localhost"})

    def call(method, path, who=ENGINEER, **body):
        options = {} if method == "get" else {"content_type": "application/json"}
        response = getattr(client, method)(f"/api/v1/{path}", body, headers={"Authorization": who}, **options)
        assert response.status_code < 300, (path, response.content)
        return response.json()

    def columns(path, *keys, **options):
        return [tuple(found[key] for key in keys) for found in call("get", path, **options)["results"]]

    at = f"networks/{call('get', 'networks/')['results'][0]['id']}/"
    sprinkler = call("post", at + "query/", evidence={"season": "dry"})["probabilities"]["sprinkler"]
    assert sprinkler == pytest.approx({"on": 0.5, "off": 0.5}, abs=1e-5)
    assert client.post("/sign-in/", {"username": "engineer", "password": "a long test password"}).status_code == 302
    for page in (f"changes/{number}/{tab}" for number in range(1, 7) for tab in ("", "answers/", "review/")):
        assert client.get(f"/{at}{page}").status_code == 200, page
    assert "entered" in client.get(f"/{at}constraints/").text

    # A merged row still names both experts whose answers it pooled, though its table had been taken from one.
    (row,) = call("get", at + "changes/1/review/rows/", node="sprinkler")["results"]
    assert [(said["name"], said["numbers"]) for said in row["answers"]] == [("first", [0.25]), ("second", [0.5])]
    # An open proposal that pooled such answers is made again. One that was queued runs.
    run_pending()
    assert [call("get", f"{at}changes/{number}/")["status"] for number in (4, 6)] == ["draft", "in_review"]

    overview = call("get", at + "changes/3/panel/")["overview"]
    assert overview["missing"] == [
        "A second answer is awaited for 1 question.",
        "There is no answer yet to 1 of 4 questions.",
    ]
    assert {table["table"]: table["is_decided"] for table in overview["confirmations"]} == {"rain": False, "wet": True}
    assert columns(at + "changes/3/assignments/", "name", "done", "questions") == [("first", 2, 4), ("second", 1, 4)]
    assert columns(at + "changes/5/assignments/", "done", "questions") == [(3, 5)]

    left = columns("assignment/questions/", "id", "sent_back", who=EXPERT, open=True)
    assert sorted(bool(sent_back and sent_back["comment"] == "note") for _, sent_back in left) == [False, True]
    call("post", "assignment/answers/", EXPERT, answers=[{"question": key, "numbers": [0.25]} for key, _ in left])
    call("delete", at + "changes/3/panel/round/")
    call("post", at + "changes/3/propose/")
    run_pending()
    rows = call("get", at + "changes/3/review/rows/", node="rain")["results"]
    assert [[said["numbers"] for said in row["answers"]] for row in rows] == [[[0.25], [0.5]], [[0.125], [0.5]]]


def test_the_database_with_stored_plans(new_server):
    instance = new_server(DJANGO_SETTINGS_MODULE="bayeskeep.settings")
    (instance.home / "bayeskeep.sqlite3").unlink()
    with closing(sqlite3.connect(instance.home / "bayeskeep.sqlite3")) as database:
        database.executescript(gzip.decompress(DUMP.read_bytes()).decode())
    instance.call(check_the_instance)
