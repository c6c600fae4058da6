"""Ranges, settled tables, estimates, studies, rules, scales and annotations come back from a backup."""

import pytest

from elicitation.assignments.models import Answer, Assignment
from elicitation.assignments.services.confirmation_sets import decisions
from elicitation.core.plan import plan
from networks.core.formats import write_bytes
from networks.models import Network
from networks.services.creation import create_network
from networks.services.load_version import load
from tests.support.operations import answers_from, done, op
from tests.support.rules import RULES, pond

pytestmark = pytest.mark.service


def stored():
    expert = Assignment.objects.get()
    return expert.asks_ranges, Answer.objects.get().ranges, list(decisions(expert.change).values())


def annotated():
    """A network with estimated rows, a study, a rule, scales, a colour and a reason."""
    made = plan(ruled := done(pond(), RULES["formula"]), [op("reassess", node="habitat")])
    estimated = made.apply(dict(list(answers_from(ruled, made).items())[:4]), fill="estimate")
    return done(
        estimated,
        op("set_colour", nodes=["habitat"], colour="green"),
        op("set_reason", parent="cover", child="habitat", reason="Shelter"),
        op("integrate", constraints=[{"name": "Count", "variables": ["cover"], "table": [0.5, 0.3, 0.2], "n": 30}]),
    )


def keep_annotated():
    create_network(Assignment.objects.get().change.author, annotated(), "Imported")


def exported():
    return write_bytes(
        load(Network.objects.exclude(pk=Assignment.objects.get().change.network_id).get().latest), "json"
    )


def test_what_was_answered_and_stated_survives_a_backup(start_server, new_server, tmp_path):
    source = start_server()
    api = source.user("owner").api
    changes = f"networks/{api.post('networks/example/').json()['id']}/changes/"
    operations = [{"op": "reassess", "node": "fever"}]
    path = f"{changes}{api.post(changes, json={'title': 'Afresh', 'operations': operations}).json()['number']}/"
    assert api.put(path + "panel/confirmations/", json={"confirmations": [], "tables": ["fever"]}).ok
    own = f"{path}assignments/{api.post(path + 'assignments/mine/', json={'asks_ranges': True}).json()['id']}/"
    question = api.get(own + "questions/").json()["results"][0]["id"]
    answer = {"question": question, "numbers": [0.5, 0.25], "ranges": [[0.4, 0.6], None]}
    assert api.post(own + "answers/", json={"answers": [answer]}).ok
    source.call(keep_annotated)

    restored = new_server()
    assert source.run("backup", tmp_path / "backup.zip").returncode == 0
    assert restored.run("restore", tmp_path / "backup.zip").returncode == 0
    assert restored.call(stored) == (True, [[0.4, 0.6], None, None], [{}])
    file = restored.call(exported)
    assert file == source.call(exported)
    for key in ("estimated", "estimated_error", "n", "rule", "intervals", "colour", "reasons"):
        assert f'"{key}"'.encode() in file
