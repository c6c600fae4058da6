"""Nodes that share a title are told apart wherever people read it, and keep that title in storage and files."""

from dataclasses import replace

import pytest

import bayeskeep as bk
from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.links import renew
from networks.core.formats import write_chunks
from networks.services.load_version import load
from tests.support.experts import answer_all
from tests.support.networks import garden
from tests.support.operations import op
from tests.support.review import address, in_review, merged, proposed


@pytest.fixture
def network(keep):
    value = garden()
    return keep(value.with_nodes(replace(value[name], title="Water") for name in ("rain", "sprinkler")))


def test_the_experts_form_and_review_tell_them_apart(network, engineer, client):
    change = open_change(engineer, network, "Ask again", [op("reassess", node="wet")])
    link = renew(engineer, answer_all(engineer, change))
    summary = client.get(f"/answer/{link.secret}/summary/").text
    client.force_login(engineer)
    for page in (summary, client.get(address(proposed(change))).text):
        assert "Water (rain)" in page
        assert "Water (sprinkler)" in page


def test_a_request_that_makes_or_ends_a_shared_title_is_labelled_afresh(network, engineer, owner):
    retitled = [op("edit_node", node="rain", title="Rain"), op("edit_node", node="season", title="wet")]
    planned = bk.plan(load(network.latest), retitled).apply({})
    merged(in_review(engineer, network, *retitled), owner)
    network.refresh_from_db()
    for value in (planned, load(network.latest)):
        assert [node.label for node in value] == ["wet (season)", "Rain", "Water", "wet", "slippery"]


@pytest.mark.parametrize("format", ["json", "xdsl", "net", "dne"])
def test_files_get_the_titles_as_they_are(network, format):
    file = b"".join(write_chunks(load(network.latest), format))
    assert file.count(b"Water") == 2
    assert b"Water (" not in file
