import json
from dataclasses import replace

import numpy as np
import pytest

import bayeskeep as bk
from groundwork.errors import Error
from integration.core.fit import fit
from networks.core.constraint_json import read_constraints
from networks.core.formats import read_bytes, write_bytes
from networks.core.formats.bayeskeep_json.network import network_json, read_json
from networks.core.formats.bayeskeep_json.node import NodeShape, node_json, read_node
from networks.core.origins import Origin, numbered
from tests.networks.core.formats.samples import annotated, read, umbrella
from tests.support import oracle

CONSTRAINTS = [
    {"name": "R1", "variables": ["season", "sprinkler"], "table": [0.3, 0.2, 0.1, 0.4], "source": "A survey"},
    {"name": "R2", "variables": ["slippery"], "given": ["wet"], "table": [0.5, 0.5, None, None]},
]

# Stored files must open in every later release: add to this one, and never change what it has.
STORED = """{"format": "bayeskeep/1", "name": "stored", "description": "About", "record": "v2",
 "method": "addnode-eipfp",
 "constraints": [{"name": "R", "variables": ["a"], "table": [0.3, 0.7], "source": "A survey"}],
 "nodes": [
  {"name": "a", "outcomes": ["x", "y"], "parents": [], "table": [0.3, 0.7], "title": "A", "outcome_titles": ["X", ""],
   "description": "First", "position": [1.0, 2.0], "key": "old", "outcome_keys": ["x", "z"]},
  {"name": "b", "outcomes": ["x", "y"], "parents": ["a"], "table": [0.75, 0.25, 0.5, 0.5],
   "noisy_max": {"strengths": [[0, 1]], "effects": [[[0.5, 0.5], [0.0, 1.0]]], "leak": [0.5, 0.5]}},
  {"name": "d", "outcomes": ["go"], "parents": ["a"], "kind": "decision"},
  {"name": "u", "outcomes": [], "parents": ["a"], "table": [-1.0, 0.0], "kind": "utility"},
  {"name": "t", "outcomes": [], "parents": ["u"], "weights": [2.0], "kind": "utility"}],
 "origins": {"a": [["fitted", 2]], "u": [["assessed", 1], ["not assessed", 1]]},
 "observed": {},
 "source": {"nodes": [{"name": "a", "outcomes": ["x", "y"], "parents": [], "table": [0.5, 0.5], "title": "A",
   "outcome_titles": ["X", ""], "description": "First", "position": [1.0, 2.0], "key": "old",
   "outcome_keys": ["x", "z"]}],
  "origins": {"a": [["accepted filler", 2]]}}}"""


def fitted(method="addnode-eipfp"):
    return fit(annotated(), read_constraints(annotated(), CONSTRAINTS), method).network


def fields(network):
    return {
        node.name: {
            key: np.asarray(value).tolist() if key in ("table", "origins", "experience") else value
            for key, value in vars(replace(node)).items()
        }
        for node in network
    }


def test_a_stored_file_opens_and_is_written_as_it_was():
    reading = read(STORED)
    checksums = {"a": ["320d32d684f2", "2804387e8054"]}  # Files hold these, so they must never change.
    assert network_json(reading.network, reading.record) == json.loads(STORED) | {"checksums": checksums}
    assert reading.network["u"].unassessed_rows.tolist() == [1]
    assert reading.network.source["a"].table.tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    "make", [annotated, umbrella, fitted, lambda: fitted("addnode"), lambda: fitted("eipfp-smooth")]
)
def test_everything_comes_back(make):
    network = make()
    back = read_bytes(write_bytes(network, "json")).network
    assert (fields(back), fields(back.source)) == (fields(network), fields(network.source))
    assert (back.observed, back.method, back.description) == (network.observed, network.method, network.description)
    assert [vars(c) | {"table": c.table.tobytes()} for c in back.constraints] == [
        vars(c) | {"table": c.table.tobytes()} for c in network.constraints
    ]


def test_the_source_lists_only_what_the_fit_changed():
    assert "source" not in network_json(fitted("addnode"))
    assert {node["name"] for node in network_json(fitted())["source"]["nodes"]} < set(annotated().nodes)


def test_a_node_travels_with_its_origins_but_not_their_versions():
    origins = np.array([[Origin.ASSESSED] * 3, [Origin.IMPORTED, Origin.RESCALED, Origin.RESCALED]], np.uint32)
    rain = replace(annotated()["rain"], origins=numbered(origins, 7), key="k")
    back = read_node(NodeShape(**node_json(rain)), [2])
    assert fields([back]) == fields([replace(rain, origins=origins)])


def test_nodes_that_miss_their_constraints_are_refused():
    data = network_json(fitted())
    data["constraints"][0]["table"] = [0.25] * 4
    with pytest.raises(Error, match='miss the constraint "R1"'):
        read_json(data)


def under(nodes, name):
    return next(node for node in nodes["nodes"] if node["name"] == name)


STUDY = {"name": "S", "variables": ["off_work"], "table": [0.3, 0.7], "n": 100}
ONE_ROW = {
    "name": "R",
    "variables": ["fever"],
    "given": ["illness"],
    "table": [None] * 3 + [0.1, 0.2, 0.7] + [None] * 3,
}


@pytest.mark.parametrize(
    ("constraint", "method", "name", "row"),
    [
        (STUDY, "addnode-eipfp", "vaccinated", [0.9, 0.1]),
        (STUDY, "addnode", "constraint_S", [0.5, 0.5]),
        (ONE_ROW, "addnode-eipfp", "fever", [0.1, 0.1, 0.8]),
    ],
)
def test_an_edit_of_a_fitted_table_is_refused_since_the_next_fit_would_undo_it(constraint, method, name, row):
    data = network_json(bk.integrate(bk.example(), [constraint], method).network)
    assert read_json(data).report == ()
    under(data, name)["table"][: len(row)] = row
    with pytest.raises(Error, match=f'changes the table of "{name}"'):
        read_json(data)


def test_a_file_without_checksums_opens_and_an_edit_of_a_free_row_is_reported():
    data = network_json(bk.integrate(bk.example(), [ONE_ROW]).network)
    del data["checksums"]
    assert read_json(data).report == ()
    under(data, "fever")["table"][:3] = [0.1, 0.1, 0.8]
    assert '"fever" has other numbers under "source"' in read_json(data).report[0].message


def test_the_title_of_a_fitted_node_outlives_the_next_fit_wherever_it_is_edited():
    data = network_json(bk.integrate(bk.example(), [STUDY]).network)
    under(data, "fever")["title"], under(data["source"], "season")["title"] = "Heat", "Month"
    refitted = bk.integrate(read_json(data).network, [ONE_ROW]).network
    assert (refitted["fever"].title, refitted["season"].title) == ("Heat", "Month")


def test_added_nodes_without_constraints_get_those_that_they_enforce():
    original = fitted("addnode")
    data = {key: value for key, value in network_json(original).items() if key in ("format", "nodes", "observed")}
    network = read_json(data).network
    assert (network.method, set(network.source.nodes)) == ("addnode", set(annotated().nodes))
    assert np.allclose(oracle.joint(network), oracle.joint(original))
    refitted = fit(network.source, network.constraints, network.method).network
    assert np.allclose(oracle.joint(refitted), oracle.joint(original), atol=1e-5)


def test_numbers_typed_over_a_filler_count_as_imported():
    network = read(STORED.replace("[-1.0, 0.0]", "[-1.0, 4]")).network
    assert network["u"].origins.ravel().tolist() == [Origin.ASSESSED, Origin.IMPORTED]


def test_an_accepted_filler_stays_marked_when_it_is_no_longer_uniform():
    network = read(STORED.replace('"table": [0.5, 0.5]', '"table": [0.75, 0.25]')).network
    assert network.source["a"].origins.tolist() == [Origin.ACCEPTED_FILLER] * 2


def test_an_edit_of_noisy_max_parameters_is_refused_unless_the_table_is_left_out():
    edited = STORED.replace('"leak": [0.5, 0.5]', '"leak": [0.0, 1.0]')
    with pytest.raises(Error, match='"table" of "b" is not the one that its "noisy_max" gives'):
        read(edited)
    assert read(edited.replace('"table": [0.75, 0.25, 0.5, 0.5],', "")).network["b"].rows.tolist() == [
        [0.5, 0.5],
        [0, 1],
    ]


def test_a_minimal_file_may_have_children_first_numbers_for_outcomes_and_no_name():
    nodes = [{"name": "b", "outcomes": [0, 1.5], "parents": ["a"]}, {"name": "a", "outcomes": ["x"], "table": [1]}]
    network = read(json.dumps({"format": "bayeskeep/1", "nodes": nodes}), "my net.json.gz").network
    assert (network.name, network["b"].outcomes, network["b"].unassessed_rows.tolist()) == ("my net", ("0", "1.5"), [0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[0.75, 0.25,", "[true, false,", '"table", item 1: .*number'),
        ('["go"]', "[true]", '"outcomes", item 1'),
        ('"kind": "decision"', '"kind": "decision", "kind": "chance"', '"kind" of "d" is stated more than once'),
        ('"kind": "decision"', '"knd": "decision"', '"knd": there is no such key'),
        ('"kind": "decision"', '"kind": "decision", "table": [1, 1]', '"d" .* cannot have a table'),
        ('"kind": "decision"', '"kind": "decision", "key": "old"', 'key "old"'),
        ('"kind": "decision"', '"kind" "decision"', "^Line 9: "),
        ('["assessed", 1]', '["assessed", 2]', 'origins of "u" cover 3'),
        ('"strengths": [[0, 1]]', '"strengths": [[0, 0]]', "noisy-MAX"),
        ('"observed": {}', '"observed": {"a": "x"}', '"a" is in "observed"'),
        ("bayeskeep/1", "bayeskeep/2", '"format"'),
        ("[-1.0, 0.0]", f"[{'9' * 5000}, 0]", "thousands of digits"),
    ],
    ids=range(12),
)
def test_a_faulty_file_is_refused(old, new, message):
    with pytest.raises(Error, match=message):
        read(STORED.replace(old, new))
