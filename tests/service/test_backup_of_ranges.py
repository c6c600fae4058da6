"""An expert's ranges, and what the engineer settled, come back from a backup."""

import pytest

from elicitation.assignments.models import Answer, Assignment
from elicitation.assignments.services.confirmation_sets import decisions

pytestmark = pytest.mark.service


def stored():
    expert = Assignment.objects.get()
    return expert.asks_ranges, Answer.objects.get().ranges, list(decisions(expert.change).values())


def test_ranges_and_settled_tables_survive_a_backup(start_server, new_server, tmp_path):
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

    restored = new_server()
    assert source.run("backup", tmp_path / "backup.zip").returncode == 0
    assert restored.run("restore", tmp_path / "backup.zip").returncode == 0
    assert restored.call(stored) == (True, [[0.4, 0.6], None, None], [{}])
