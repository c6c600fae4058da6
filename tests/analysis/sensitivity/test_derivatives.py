from dataclasses import replace

import numpy as np
import pytest

import bayeskeep as bk
from analysis.core.derivatives import lines
from analysis.core.steepest_entries import steepest_entries
from networks.core.inference.evidence import masks_of
from networks.core.network import Network
from tests.support import oracle
from tests.support.diagrams import decision, random_diagram, utility
from tests.support.finite_differences import difference, moved, random_question
from tests.support.networks import garden, node


@pytest.fixture(autouse=True, params=["by circuit", "by tree"])
def way(request, monkeypatch):
    monkeypatch.setattr("analysis.core.gradients.TREE_COST", -np.inf if request.param == "by tree" else 10**9)


def by_query(target, outcome, evidence=None, order=None):
    return lambda network: bk.query(network, evidence, order)[target][outcome]


@pytest.mark.parametrize("seed", range(16))
def test_every_derivative_is_the_finite_difference(seed):
    network, target, evidence = random_question(seed)
    found = steepest_entries(network, target, "o0", evidence, limit=None)
    places = {(entry.node, *entry.given.values(), entry.outcome) for entry in found}
    assert len(places) == len(found) == sum(n.table.size for n in network if n.name not in network.observed)
    for entry in found:
        expected = difference(lambda other: oracle.marginal(other, [target], evidence)[0], network, entry)
        assert entry.derivative == pytest.approx(expected, rel=1e-5, abs=1e-6), entry
    assert [abs(entry.derivative) for entry in found] == sorted((abs(e.derivative) for e in found), reverse=True)
    assert steepest_entries(network, target, "o0", evidence, limit=3) == found[:3]


def test_an_outcome_of_probability_zero_has_derivatives():
    cause = node("cause", "yes no", [0, 1])
    network = Network.of("", [cause, node("sign", "yes no", [[0.9, 0.1], [0.2, 0.8]], ["cause"])])
    first = steepest_entries(network, "cause", "yes", {"sign": "yes"})[0]
    assert (first.node, first.outcome, first.derivative) == ("cause", "yes", pytest.approx(0.9 / 0.2))


def test_separate_parts_and_a_node_of_one_outcome_have_no_effect():
    network = garden().with_nodes([node("coin", "heads tails", [1, 0]), node("always", "so", [[1], [1]], ["wet"])])
    found = steepest_entries(network, "rain", "none", {"coin": "heads", "always": "so"}, limit=None)
    assert {entry.node for entry in found if abs(entry.derivative) > 1e-12} == {"season", "rain"}
    assert not any(entry.derivative for entry in steepest_entries(network, "always", "so"))
    with pytest.raises(bk.Error, match="coin = tails cannot hold"):
        steepest_entries(network, "rain", "none", {"coin": "tails"})


def test_a_rare_event_keeps_its_digits():
    cause = node("cause", "yes no", [1e-14, 1 - 1e-14])
    network = Network.of("", [cause, node("sign", "yes no", [[0.9, 0.1], [0.2, 0.8]], ["cause"])])
    found = {
        (e.node, *e.given.values(), e.outcome): e.derivative
        for e in steepest_entries(network, "cause", "no", {"sign": "yes"})
    }
    assert found["cause", "no"] == pytest.approx(4.5, rel=1e-9)
    assert found["sign", "yes", "yes"] == pytest.approx(-5e-14, rel=1e-9, abs=0)


def test_evidence_that_is_rarer_than_a_float():
    signs = [node(f"s{i}", "yes no", [[1e-9, 1 - 1e-9]] * 2, ["cause"]) for i in range(40)]
    network = Network.of("", [node("cause", "yes no", [0.25, 0.75]), *signs])
    found = steepest_entries(network, "cause", "yes", {sign.name: "yes" for sign in signs})
    assert abs(found[0].derivative) == pytest.approx(0.25 * 0.75 / 1e-9)


def test_likelihoods_are_evidence_even_on_the_target():
    evidence = {"slippery": {"yes": 0.8, "no": 0.1}, "rain": {"none": 1, "light": 0.5, "heavy": 0}}
    for entry in steepest_entries(garden(), "rain", "light", evidence):
        assert entry.derivative == pytest.approx(
            difference(by_query("rain", "light", evidence), garden(), entry), abs=1e-6
        )


@pytest.mark.parametrize("seed", [1, 2, 5, 8])
def test_in_an_influence_diagram_decisions_follow_the_best_policy(seed):
    diagram, evidence = random_diagram(seed), {"d0": "b"} if seed == 2 else None
    for entry in steepest_entries(diagram, "c4", "a", evidence, limit=12, order=["d0", "d1"]):
        expected = difference(by_query("c4", "a", evidence, ["d0", "d1"]), diagram, entry)
        assert entry.derivative == pytest.approx(expected, abs=1e-6), entry


def test_a_situation_that_an_entry_of_zero_keeps_out_gets_its_best_choice():
    diagram = Network.of(
        "",
        [
            node("fire", "yes no", [0.3, 0.7]),
            node("alarm", "on off", [[0, 1], [0, 1]], ["fire"]),
            decision("leave", "no yes", ["alarm"]),
            node("outside", "yes no", [[0, 1], [1, 0]], ["leave"]),
            utility("worth", [[-10, 0], [10, 0]], ["fire", "leave"]),
        ],
    )
    found = steepest_entries(diagram, "outside", "yes")
    assert [e.derivative for e in found if (e.node, e.outcome) == ("alarm", "on")] == pytest.approx([0.3, 0])
    for entry in found:
        assert entry.derivative == pytest.approx(difference(by_query("outside", "yes"), diagram, entry), abs=1e-6)


def test_lines_give_the_whole_curve_of_any_expectation():
    network, evidence = garden(), {"slippery": "yes", "sprinkler": "off"}
    weights = np.random.default_rng(0).normal(size=(2, 3, 2))
    found = lines(network, masks_of(network, evidence), ["rain", "sprinkler"], weights)
    for position, value in enumerate(found.entries.values):
        table, given, outcome = found.entries.named(position)
        joint = oracle.marginal(moved(network, table.name, given, outcome, 0.4), ["rain", "sprinkler"], evidence)
        curve = (found.totals + (0.4 - value) * found.slopes[:, position]) / (
            1 + (0.4 - value) * found.evidence_slopes[position]
        )
        assert curve == pytest.approx((weights * joint).sum(axis=(1, 2)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("rian", "none"), 'Did you mean "rain"'),
        (("rain", "some"), 'no outcome "some"'),
        (("rain", "none", {"rain": "none"}), "both the target and a finding"),
        (("season", "dry", {"rain": "none", "sprinkler": "off", "wet": "yes"}), "probability zero"),
        (("rain", "none", None, 0), "at least 1"),
        (("rain", "none", None, 2.5), "whole number"),
    ],
)
def test_bad_questions_are_refused(arguments, message):
    with pytest.raises(bk.Error, match=message):
        steepest_entries(garden(), *arguments)


def test_fillers_and_added_nodes_are_refused():
    unanswered = bk.plan(garden(), [{"op": "reassess", "node": "rain"}]).filled({})
    with pytest.raises(bk.Error, match="not assessed"):
        steepest_entries(unanswered, "wet", "yes")
    assert steepest_entries(unanswered, "season", "dry")[0].derivative == pytest.approx(1)
    with pytest.raises(bk.Error, match="no probabilities of its own"):
        steepest_entries(replace(garden(), observed={"slippery": "yes"}), "slippery", "yes")
