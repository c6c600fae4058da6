"""Quirks of the files that tools and people really write, and what other tools need of ours."""

import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import bayeskeep as bk
from networks.core.formats import FORMATS, Topic, read_bytes, write_bytes, write_chunks
from networks.core.inference import solve
from networks.core.network import Network
from networks.core.node import Node
from tests.networks.core.formats.samples import ORDINARY, annotated, content, messages, read
from tests.support.networks import node


def text(name):
    return (ORDINARY / name).read_text()


@pytest.mark.parametrize(
    ("name", "target", "probability"),
    [
        ("wrapped_in_network.bif", "wet", 0.41),
        ("space_in_id.xdsl", "wet", 0.41),
        ("space_in_name.net", "heavy rain", 0.3),
    ],
)
def test_wrapped_blocks_and_names_with_spaces(name, target, probability):
    assert bk.query(bk.read(ORDINARY / name))[target]["yes"] == pytest.approx(probability)


def test_a_wrapped_file_needs_its_closing_brace():
    with pytest.raises(bk.Error, match="cut off"):
        read(text("wrapped_in_network.bif").rstrip("}\n") + "}")


def test_parents_that_spaces_leave_ambiguous_are_refused():
    nodes = "".join(f'node {name} {{ states = ("x"); }}\n' for name in ("a", "b", "a b", "c"))
    with pytest.raises(bk.Error, match='"c" could be "a b", or "a" and "b"'):
        read(f"net {{}}\n{nodes}potential (c | a b) {{ }}")


@pytest.mark.parametrize("table", ["#1, #0, #1, #2", "fair, bad, 10, good"])
def test_a_utility_picks_from_its_levels(table):
    typed = text("utility_levels.dne").replace("#1, #0, #1, #2", table)
    reading = read(typed.replace("levels =", "states = (bad, fair, good); levels ="))
    assert solve(reading.network).expected_utility == pytest.approx(13)


def test_outcomes_without_names_are_named_by_their_titles():
    found = bk.query(bk.read(ORDINARY / "titles_only.dne"), {"Soil": "Wet"})["Risk"]
    assert found == pytest.approx({"None": 0.2, "Low": 0.3, "High": 0.5})


def test_rounding_just_below_zero_is_zero_and_is_reported():
    reading = bk.read_with_report(ORDINARY / "just_below_zero.net")
    assert reading.network["a"].table.tolist() == [pytest.approx(0.6, abs=1e-6), pytest.approx(0.4, abs=1e-6), 0]
    assert "just below zero" in messages(reading, Topic.NORMALISED)[0]
    with pytest.raises(bk.Error, match="negative"):
        read(text("just_below_zero.net").replace("E-7", "E-6"))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ((ORDINARY / "binary_header.neta").read_bytes(), "Netica.*DNE"),
        ((ORDINARY / "agena_shape.cmpx").read_bytes(), "AgenaRisk.*Hugin NET"),
        (b'<?xml version="1.0"?>\n<ProbModelXML formatVersion="0.2.0"><ProbNet/></ProbModelXML>', "OpenMarkov.*XMLBIF"),
        (b'// Bayesian Network\n//   Elvira format \n\nbnet "n" {\nversion = 1.0;\n}', "Elvira.*XMLBIF"),
        (b'idiagram  "n" {\nversion = 1.0;\n}', "Elvira.*XMLBIF"),
    ],
)
def test_an_unsupported_format_is_refused_with_its_tool_and_what_to_save_instead(data, words):
    with pytest.raises(bk.Error, match=words):
        read_bytes(data)


@pytest.mark.parametrize("format", ["xdsl", "net"])
def test_names_in_other_scripts_are_not_respelt(format):
    network = Network.of("n", [node("risk", "低 中 高", [0.2, 0.3, 0.5]), node("rain", "да нет", [0.3, 0.7])])
    written = write_bytes(network, format).decode()
    assert "bayeskeep_original" not in written
    assert all(f'"{outcome}"' in written for member in network for outcome in member.outcomes)


def test_an_xdsl_id_holds_no_space_of_any_script():
    network = Network.of("n", [node("大\u3000雨", "a b", [0.3, 0.7]), node("湿", "a", [[1], [1]], ["大\u3000雨"])])
    written = write_bytes(network, "xdsl")
    assert "<parents>x</parents>" in written.decode()
    assert content(read_bytes(written).network) == content(network)


def test_net_positions_are_positive_with_y_upwards():
    found = re.findall(r"position = \((\S+) (\S+)\)", write_bytes(annotated(), "net").decode())
    assert [(int(x), int(y)) for x, y in found] == [(20 + 100 * i, 140 - 30 * i) for i in range(5)]


def large(sizes):
    rng = np.random.default_rng(0)
    nodes = [Node(f"n{i}", tuple(f"o{k}" for k in range(n)), (), np.full(n, 1 / n)) for i, n in enumerate(sizes)]
    table = rng.dirichlet(np.ones(sizes[-1]), sizes[:-1])
    return Network.of(
        "large", [*nodes[:-1], replace(nodes[-1], parents=tuple(n.name for n in nodes[:-1]), table=table)]
    )


@pytest.mark.parametrize("format", FORMATS)
def test_a_table_of_several_blocks_comes_back_with_the_same_bits(format):
    network = large((2, 3, 41, 70, 3))
    assert content(read_bytes(write_bytes(network, f"{format}.gz")).network) == content(network)


@pytest.mark.parametrize("format", FORMATS)
def test_writing_needs_less_memory_than_the_file_has_bytes(format):
    network = large((100, 100, 100))
    tracemalloc.start()
    size = sum(map(len, write_chunks(network, format)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 2
