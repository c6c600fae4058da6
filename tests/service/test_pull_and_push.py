"""`bayeskeep pull` and `push` against a real server, and the saved cases that travel with a file."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from uuid import uuid4

import pytest
import requests
from click.testing import CliRunner

import bayeskeep as bk
from bayeskeep.cli import main
from tests.support.operations import op, set_row
from tests.support.rest_steps import checked, review_of

FLU = {"name": "Flu", "evidence": {"fever": ["high"]}, "target": "illness", "outcomes": ["flu"]}
COLD = {"name": "Cold", "evidence": {"fever": ["mild"]}, "target": "illness", "outcomes": ["cold"]}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def command(line, token):
    return CliRunner().invoke(main, line, env={"BAYESKEEP_TOKEN": token}, catch_exceptions=False)


class Project:
    """A network on the server, with two saved cases, and its file `clinic.json`."""

    def __init__(self, server):
        self.owner = server.user("owner")
        self.api = self.owner.api
        lost = FLU | {"name": "Lost", "target": "gone"}
        self.created = checked(self.api.post("networks/", json=bk.to_json(bk.example()) | {"cases": [FLU, COLD, lost]}))
        self.path = f"networks/{self.created['id']}/"
        self.address = f"{server.url}/{self.path}"
        assert self.run("pull").stdout == "Wrote version 1 to clinic.json.\n"

    def run(self, verb, rest="clinic.json"):
        return command(f"{verb} {self.address} {rest}", self.owner.token)

    def merge(self, *operations, number=None):
        number = number or checked(self.api.post(self.path + "changes/", json={"operations": operations}))["number"]
        change = f"{self.path}changes/{number}/"
        digest = review_of(self.api, change)["digest"]
        checked(self.api.post(change + "merge/", json={"digest": digest, "acknowledged": True}))

    def cases(self):
        return {case["name"]: case for case in checked(self.api.get(self.path + "cases/"))["results"]}


def edit(old, new, name="clinic.json"):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def test_a_push_from_an_old_version_keeps_what_others_merged(server):
    project = Project(server)
    assert project.owner.token not in Path("clinic.json").read_text()
    assert "no new edits" in project.run("push").stdout
    project.merge(set_row("season", [0.5, 0.5]), op("rename_node", node="vaccinated", to="jab"))
    edit("0.35, 0.65", "0.3, 0.7")
    pushed = project.run("push")
    assert (pushed.exit_code, pushed.stdout) == (0, f"Opened change request #2: {project.address}changes/2/\n")
    project.merge(number=2)
    project.merge(op("set_colour", nodes=["jab"], colour="red"))
    notices = 'BIF cannot hold colours ("jab").\nOnly JSON holds saved cases, so now.bif.gz is without 2 cases.\n'
    assert project.run("pull", "now.bif.gz").stdout.startswith(notices)
    now = bk.read("now.bif.gz")
    assert (now["season"].rows.tolist(), now["jab"].rows.tolist()) == ([[0.5, 0.5]], [[0.3, 0.7]])

    edit("0.4, 0.6", "0.45, 0.55")
    pushed = project.run("push")
    assert pushed.exit_code == 1
    assert "conflict with what was merged after version 1" in pushed.output

    project.run("pull", "first.json --version 1")
    bk.write(bk.read("first.json"), "untagged.json")
    assert "Use --version" in project.run("push", "untagged.json").output
    assert project.run("push", "untagged.json --version 1").stdout.startswith("untagged.json has no new edits")
    for token, words in (("", "Set BAYESKEEP_TOKEN"), ("wrong", "token"), (server.user("outsider").token, "Error: ")):
        refused = command(f"pull {project.address} other.json", token)
        assert (refused.exit_code, Path("other.json").exists()) == (1, False)
        assert words in refused.output


@pytest.mark.parametrize("name", ["clinic.json", "clinic.xdsl", "clinic.bif.gz"])
def test_a_pull_keeps_an_edited_file_and_no_other(server, name):
    project = Project(server)
    project.run("pull", name)
    project.merge(set_row("season", [0.5, 0.5]))
    assert project.run("pull", name).stdout.endswith(f"Wrote version 2 to {name}.\n")
    assert not list(Path().glob("*.bak"))
    for number, edited in enumerate([Path(name).read_bytes() + b"\n", b"half an edit"], 1):
        Path(name).write_bytes(edited)
        assert f"kept as {name}.{number}.bak" in project.run("pull", name).stdout
        assert Path(f"{name}.{number}.bak").read_bytes() == edited
        assert bk.read(name)["season"].rows.tolist() == [[0.5, 0.5]]


def test_saved_cases_travel_and_an_old_file_undoes_nobodys_edit(server):
    project = Project(server)
    assert 'The saved case "Lost"' in project.created["import_report"][0]["message"]
    file = json.loads(Path("clinic.json").read_text())
    assert file["cases"] == [COLD, FLU]

    def push(*cases, **keys):
        Path("clinic.json").write_text(json.dumps(file | {"cases": cases} | keys))
        return project.run("push").stdout

    project.merge(op("rename_node", node="illness", to="disease"))
    theirs = FLU | {"target": "disease", "range": [0.5, 1]}
    checked(project.api.put(f"{project.path}cases/{project.cases()['Flu']['id']}/", json=theirs))
    assert "case" not in push(COLD, FLU)
    assert '"Cold" is not in the file, and stays' in push(FLU)
    cough = {"name": "cough", "outcomes": ["yes", "no"], "table": [0.9, 0.1]}
    coughs = {"name": "Coughs", "target": "cough", "outcomes": ["yes"]}
    cases = COLD | {"range": [0.1, 1]}, FLU | {"range": [0, 1]}, FLU | {"name": "New"}, coughs
    said = push(*cases, nodes=[*file["nodes"], cough])
    for words in ('"Cold" is updated', '"Flu" is not saved', '"New" is added', "again after the merge"):
        assert words in said
    assert {name: (case["target"], case["range"]) for name, case in project.cases().items()} == {
        "Cold": ("disease", [0.1, 1]),
        "Flu": ("disease", [0.5, 1]),
        "New": ("disease", None),
    }
    project.merge(number=2)
    assert '"Coughs" is added' in push(*cases, nodes=[*file["nodes"], cough])

    project.run("pull")
    assert "4 passed, 0 failed" in command("test clinic.json", "").stdout
    project.run("pull", "first.json --version 1")
    assert 'FAIL  Coughs: There is no node "cough"' in command("test first.json", "").stdout


def test_the_token_does_not_follow_a_redirect():
    seen = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.send_response(307)
            self.send_header("Location", "/elsewhere/")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as mock:
        Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        result = command(f"pull http://127.0.0.1:{mock.server_port}/networks/{uuid4()}/ clinic.json", "secret")
        mock.shutdown()
    assert (result.exit_code, seen) == (1, ["Bearer secret"])
    assert "redirects to /elsewhere/" in result.output
    assert "secret" not in result.output


def test_an_address_must_be_that_of_a_network():
    assert "address of a network's page" in command("pull clinic clinic.json", "secret").output


@pytest.mark.parametrize("host", ["server.invalid", "localhost.invalid", "127.0.0.1.invalid:8000"])
def test_the_token_leaves_the_machine_unencrypted_only_on_request(host, monkeypatch):
    sent = []

    def request(_method, address, **_options):
        sent.append(address)
        raise requests.ConnectionError

    monkeypatch.setattr(requests, "request", request)
    line = f"pull http://{host}/networks/{uuid4()}/ clinic.json"
    assert "anyone on the way could read the token" in command(line, "secret").output
    assert not sent
    command(f"{line} --allow-http", "secret")
    assert len(sent) == 1
