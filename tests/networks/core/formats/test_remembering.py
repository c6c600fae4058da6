"""Decisions remember here, and in other tools only along arcs."""

from dataclasses import replace

import pyagrum
import pytest

import bayeskeep as bk
from elicitation.core.versions.returned_file import operations_in
from networks.core.formats import Topic, read_bytes, write_bytes
from networks.core.inference import solve
from networks.core.node import Kind, Node
from tests.networks.core.formats.samples import ORDINARY, messages

FORMATS = ["xmlbif", "xdsl", "net", "dne"]


@pytest.fixture
def diagram():
    return bk.read(ORDINARY / "remembers.json")


def test_pyagrum_finds_the_same_expected_utility_and_its_file_is_no_change(diagram, tmp_path):
    bk.write(diagram, path := tmp_path / "diagram.bifxml")
    engine = pyagrum.ShaferShenoyLIMIDInference(peer := pyagrum.loadID(str(path)))
    engine.makeInference()
    assert engine.MEU()["mean"] == pytest.approx(41)
    assert solve(diagram).expected_utility == pytest.approx(41)
    pyagrum.saveID(peer, str(path))
    assert bk.edits_in(path, diagram) == []


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_draws_the_arcs_and_comes_back_unchanged(diagram, format):
    reading = read_bytes(write_bytes(diagram, format))
    assert reading.network["drill"].parents == ("lease", "report")
    assert "remembers" not in str(reading.report)
    assert operations_in(reading, diagram) == []


def test_an_import_reports_what_is_remembered_without_an_arc(diagram):
    reading = read_bytes(write_bytes(diagram, "net").replace(b"drill | lease report", b"drill | lease"))
    assert messages(reading, Topic.INTERPRETED)[0].startswith('"drill" remembers "report", although no arc says so.')
    assert operations_in(reading, diagram) == []


def test_decisions_in_an_open_order_get_only_what_holds_in_every_order(diagram):
    diagram = diagram.with_nodes([Node("insure", ("yes", "no"), ("oil",), kind=Kind.DECISION)])
    exported = read_bytes(write_bytes(diagram, "xdsl")).network
    assert [exported[name].parents for name in ("insure", "drill")] == [("oil",), ("lease", "report")]


@pytest.mark.parametrize(
    ("edited", "parents", "drill"),
    [("drill", ("lease", "report", "oil"), ("lease", "oil")), ("lease", (), ("lease", "report"))],
)
def test_a_drawn_arc_comes_back_only_when_nothing_implies_it_any_more(diagram, edited, parents, drill):
    exported = read_bytes(write_bytes(diagram, "xdsl")).network
    file = read_bytes(write_bytes(exported.with_nodes([replace(exported[edited], parents=parents)]), "xdsl"))
    assert bk.plan(diagram, operations_in(file, diagram)).apply({})["drill"].parents == drill
