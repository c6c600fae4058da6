"""Estimated rows stay marked, with their table's error, until an expert gives them."""

import numpy as np
import pytest

from elicitation.changes.services.open_change import open_change
from elicitation.core.tables import estimated_rows
from elicitation.history.services.return_file import return_file
from elicitation.history.services.revert_version import revert
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew
from networks.core.formats import read_bytes, write_bytes
from networks.services.load_version import load
from networks.services.version_tags import tag_of
from tests.support.estimating import REASSESS, answer_until_done, habitat, true_answer
from tests.support.experts import answer, left_for
from tests.support.operations import changed, set_row
from tests.support.review import merged, proposed

TRUTH = habitat()
ASK = REASSESS | {"only_estimated": True}


@pytest.fixture
def network(keep, engineer, owner):
    network = keep(habitat(shift=3))
    change = open_change(engineer, network, "Reassess the risk", [REASSESS])
    answer_until_done(assign(engineer, change, "Simulated expert", tolerance=0.05), TRUTH)
    merged(proposed(change), owner)
    network.refresh_from_db()
    return network


def risk_in(network):
    network.refresh_from_db()
    return load(network.latest)["risk"]


def marks(node):
    return estimated_rows(node).tolist(), node.estimated_error


def test_pages_and_json_show_the_marks_and_the_error(network, client, api, engineer):
    client.force_login(engineer)
    risk, root = risk_in(network), f"/networks/{network.pk}/"
    row, error = estimated_rows(risk).argmax(), f"{100 * risk.estimated_error:.2g}%"
    assert f"about {error}" in client.get(root + "changes/1/review/").text
    table = client.get(root + "table/?node=risk").text
    assert f"{estimated_rows(risk).sum()} of 64 rows" in table
    assert f"estimated at {error}, which is not a bound" in table
    trace = api(engineer).get(f"/api/v1{root}versions/2/trace/?node=risk&row={row}").json()
    assert (trace["entries"][0]["origin"], trace["estimated_error"]) == ("estimated", risk.estimated_error)
    assert marks(read_bytes(write_bytes(load(network.latest), "json")).network["risk"]) == marks(risk)


def test_a_file_that_comes_back_from_another_tool_keeps_them(network, engineer, owner):
    before, exported = risk_in(network), read_bytes(write_bytes(load(network.latest), "xdsl")).network
    edited = write_bytes(changed(exported, set_row("heat", [0.1, 0.2, 0.3, 0.4])), "xdsl", tag_of(network.latest))
    merged(proposed(return_file(engineer, network, edited, "mine")), owner)
    assert marks(risk_in(network)) == marks(before)


def test_they_are_asked_later_unseen_and_a_revert_brings_the_marks_back(network, client, engineer, owner):
    before = risk_in(network)
    change = open_change(engineer, network, "Assess them", [ASK])
    expert = assign(engineer, change, "Simulated expert")
    rows = {TRUTH.row_of("risk", question.given) for question in left_for(expert)}
    assert rows == set(np.flatnonzero(estimated_rows(before)))
    page = client.get(f"/answer/{renew(engineer, expert).secret}/questions/").text
    shown = {f"low: {round(100 * low, 1):g} in 100; high" for low in before.rows[~estimated_rows(before), 0]}
    hidden = {f"low: {round(100 * low, 1):g} in 100; high" for low in before.rows[estimated_rows(before), 0]} - shown
    assert not any(figures in page for figures in hidden)

    answer(expert, lambda question: true_answer(TRUTH, question))
    merged(proposed(change), owner)
    assert marks(risk_in(network)) == ([False] * 64, None)
    merged(proposed(revert(engineer, network.latest)), owner)
    assert marks(risk_in(network)) == marks(before)


def test_estimates_that_are_pasted_back_do_not_become_answers(network, api, engineer, client):
    client.force_login(engineer)
    change = open_change(engineer, network, "Assess them", [ASK])
    root, rest = f"/api/v1/networks/{network.pk}/changes/{change.number}/assignments/", api(engineer)
    own = f"{root}{rest.post(root + 'mine/').json()['id']}/"
    first = rest.get(own + "questions/").json()["results"][0]
    value = load(network.latest)
    rows = {tuple(value.given("risk", i).values()): row for i, row in enumerate(value["risk"].rows.tolist())}
    rows[tuple(first["given"].values())] = [0.5, 0.5]
    text = "\n".join(["heat,drought,pests,low,high", *(",".join([*at, *map(repr, row)]) for at, row in rows.items())])
    read = rest.post(own + "sheet/", {"question": first["id"], "text": text}, format="json").json()
    assert read["answers"] == [{"question": first["id"], "numbers": [0.5]}]
    assert "own estimates, unchanged" in read["notes"][-1]
