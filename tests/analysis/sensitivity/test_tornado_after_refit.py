"""A bar shows what a user gets by making its change, where a refit or another policy follows that."""

from dataclasses import replace

import numpy as np
import pytest

import bayeskeep as bk
from analysis.core.pushback import Pushback
from analysis.core.refitting import refitted_tables, source_entries
from analysis.core.tornado import tornado
from analysis.core.variation import Variation
from groundwork import limits
from groundwork.errors import TooLarge
from networks.core.network import Network
from networks.core.origins import Origin
from tests.support import finite_differences, oracle
from tests.support.constraints import perturbed, weighted
from tests.support.diagrams import umbrella
from tests.support.finite_differences import really_changed
from tests.support.networks import garden, node, random_network

RAIN = {"name": "Rain", "variables": ["rain"], "table": [0.5, 0.3, 0.2]}
APART = {"name": "Apart", "variables": ["season", "sprinkler"], "table": [0.3, 0.2, 0.05, 0.45]}
GIVEN = {"name": "Given", "variables": ["wet"], "given": ["season"], "table": [0.4, 0.6, 0.7, 0.3]}
STUDY_OF_B = {"name": "B", "variables": ["b"], "table": [0.3, 0.7], "n": 10}


def fitted(network, *constraints, method="addnode-eipfp"):
    return bk.integrate(network, list(constraints), method).network


def check_against_brute_force(network, target, outcome, evidence, limit=1000):
    def at(name, given, its_outcome, value):
        return bk.query(really_changed(network, name, given, its_outcome, value), evidence)[target][outcome]

    widest = {}
    for *entry, p in finite_differences.source_entries(network):
        row = (entry[0], *entry[1].values())
        widest[row] = max(widest.get(row, 0), abs(at(*entry, 2 * p / (1 + p)) - at(*entry, p / (2 - p))))
    found = tornado(network, target, outcome, evidence, limit)
    expected = sorted((swing for swing in widest.values() if swing > 1e-5), reverse=True)[:limit]
    assert [bar.swing for bar in found.bars if bar.swing > 1e-5] == pytest.approx(expected, abs=1e-6)
    for bar in found.bars:
        entry = bar.node, bar.given, bar.outcome
        assert (bar.at_low, bar.at_high) == pytest.approx((at(*entry, bar.low), at(*entry, bar.high)), abs=1e-6)
    return found


@pytest.mark.parametrize(
    ("constraints", "method"),
    [
        ([RAIN], "addnode-eipfp"),
        ([RAIN], "eipfp"),
        ([RAIN, APART], "addnode-eipfp"),
        ([RAIN, APART], "addnode"),
        ([GIVEN], "addnode-eipfp"),
        ([RAIN | {"n": 20}], "addnode-eipfp"),
    ],
)
def test_every_bar_is_what_the_change_and_a_refit_give(constraints, method):
    found = check_against_brute_force(
        fitted(garden(), *constraints, method=method), "season", "dry", {"slippery": "yes"}
    )
    assert found.bars
    assert not found.untried


def test_a_source_whose_own_added_node_is_folded_by_the_fit():
    network = fitted(weighted(garden(), {("season", "sprinkler"): np.array([[1, 0.2], [0.3, 1]])}), RAIN)
    assert any(network[found.name].parents != found.parents for found in garden())
    check_against_brute_force(network, "wet", "yes", {})
    entries = source_entries(network, refitted_tables(network))
    assert Pushback(network, entries).derivatives(network, {}, ["wet"], np.eye(2)).shape == (2, len(entries.values))


def test_a_swing_that_the_fit_cancels_has_no_bar():
    assert tornado(fitted(garden(), RAIN), "rain", "none").bars == []


def test_a_row_can_matter_through_the_refit_alone():
    wet = {"name": "Wet", "variables": ["wet"], "table": [0.6, 0.4]}
    assert "sprinkler" not in {bar.node for bar in bk.tornado(garden(), "rain", "none")}
    (bar,) = (bar for bar in bk.tornado(fitted(garden(), wet), "rain", "none") if bar.node == "sprinkler")
    assert (bar.value, bar.origin, bar.is_fitted) == (garden()["sprinkler"].table[0], "imported", True)
    assert bar.derivative == pytest.approx((bar.at_high - bar.at_low) / (bar.high - bar.low))


def test_a_range_stops_short_of_a_value_that_conflicts_with_the_constraints():
    pair = Network.of("", [node("a", "x y", [0.5, 0.5])])
    (bar,) = bk.tornado(
        fitted(pair, {"name": "S", "variables": ["a"], "table": [0.3, 0.7], "n": 10}), "a", "x", margin=1
    )
    assert (bar.low, bar.high, bar.at_low) == pytest.approx((0.005, 0.995, (0.05 + 3) / 20), abs=1e-6)


def test_of_too_many_entries_those_that_matter_are_tried():
    source = random_network(0, nodes=16, max_parents=3)
    truth = perturbed(source, np.random.default_rng(0), 1)
    constraints = [
        {"name": n, "variables": [n], "table": list(bk.query(truth)[n].values())} for n in ("n13", "n14", "n15")
    ]
    found = check_against_brute_force(fitted(source, *constraints), "n4", "o0", {"n8": "o0"}, limit=15)
    assert found.untried
    with pytest.warns(UserWarning, match="were not tried"):
        bk.tornado(fitted(source, *constraints), "n4", "o0", {"n8": "o0"}, limit=1)


def test_the_estimate_is_the_derivative_through_a_fit_of_least_change():
    network, evidence = fitted(garden(), RAIN, APART, RAIN | {"name": "Again"}, method="addnode"), {"wet": "yes"}
    entries = source_entries(network, refitted_tables(network))
    masks = {"wet": np.array([True, False])}
    (found,) = Pushback(network, entries).derivatives(network, masks, ["season"], np.eye(2)[:1])
    for position, value in enumerate(entries.values):
        table, given, outcome = entries.named(position)
        changed = (really_changed(network, table.name, given, outcome, value + step) for step in (-2e-3, 2e-3))
        below, above = (oracle.marginal(each, ["season"], evidence)[0] for each in changed)
        assert found[position] == pytest.approx((above - below) / 4e-3, abs=2e-3)


@pytest.mark.parametrize("constraints", [[], [{"name": "F", "variables": ["forecast"], "table": [0.6, 0.4]}]])
def test_a_bar_in_a_diagram_follows_the_policy_that_is_then_best(constraints):
    diagram = umbrella()
    close = diagram.with_nodes([replace(diagram["comfort"], table=np.array([[100, 20], [0, 30.0]])[..., None])])
    assert check_against_brute_force(fitted(close, *constraints) if constraints else close, "soaked", "yes", {}).bars


def test_a_range_stops_short_of_a_value_that_would_reach_a_row_not_assessed():
    pair = Network.of("", [node("a", "x y", [1, 0]), node("b", "x y", [[0.2, 0.8], [0.5, 0.5]], "a")])
    origins = np.repeat(np.uint32([Origin.IMPORTED, Origin.NOT_ASSESSED]), 2).reshape(2, 2)
    network = fitted(pair.with_nodes([replace(pair["b"], origins=origins)]), STUDY_OF_B)
    assert [bar.node for bar in bk.tornado(network, "b", "x", margin=0.1)] == ["b"]


def test_a_refit_past_a_limit_is_not_taken_for_the_end_of_a_range(monkeypatch):
    network = fitted(garden(), RAIN)
    monkeypatch.setattr(limits, "CONSTRAINTS", 0)
    with pytest.raises(TooLarge):
        bk.tornado(network, "wet", "yes")


def test_the_reports_tornadoes_of_rows_and_of_tables_share_their_refits(monkeypatch, tmp_path):
    network, tried, after = fitted(garden(), RAIN), [], Variation.after
    monkeypatch.setattr(Variation, "after", lambda self, table: (tried.append(table), after(self, table))[1])
    bk.table_tornado(network, "wet", "yes")
    for_tables = len(tried)
    bk.write_report(network, tmp_path / "report.html", ["wet"])
    assert len(tried) == 2 * for_tables > 0


@pytest.mark.parametrize("constraints", [[RAIN], [RAIN, APART], [GIVEN], [RAIN | {"n": 20}]])
def test_derivatives_are_of_the_source_and_include_the_refit(constraints):
    network, evidence = fitted(garden(), *constraints), {"slippery": "yes"}
    found = bk.sensitivity(network, "season", "dry", evidence, limit=None)
    listed = [(entry.node, entry.given, entry.outcome, entry.value) for entry in found]
    assert sorted(listed, key=str) == sorted(finite_differences.source_entries(network), key=str)
    for entry, (*place, value) in zip(found, listed, strict=True):
        low, high = max(value - 0.002, 0), min(value + 0.002, 1)
        below, above = (
            oracle.marginal(really_changed(network, *place, to), ["season"], evidence) for to in (low, high)
        )
        assert entry.derivative == pytest.approx((above[0] - below[0]) / (high - low), rel=0.01, abs=2e-4)
    assert (np.diff([abs(entry.derivative) for entry in found]) < 1e-6).all()
    assert bk.sensitivity(network, "season", "dry", evidence, limit=3) == found[:3]


def test_an_entry_whose_change_the_fit_undoes_is_not_called_steep():
    assert bk.sensitivity(fitted(garden(), RAIN), "rain", "none")[0].derivative == pytest.approx(0, abs=2e-4)


def test_the_step_before_a_refit_suits_a_rare_entry():
    cause, sign = node("a", "x y", [1e-6, 1 - 1e-6]), node("b", "x y", [[0.99, 0.01], [1e-6, 1 - 1e-6]], "a")
    source = Network.of("", [cause, sign, node("c", "x y", [[0.7, 0.3], [0.2, 0.8]], "b")])
    network = fitted(source, {"name": "C", "variables": ["c"], "table": [0.3, 0.7]}, method="addnode")
    found, expected = (bk.sensitivity(each, "a", "x", {"b": "x"})[0] for each in (network, source))
    assert abs(found.derivative) == pytest.approx(abs(expected.derivative), rel=1e-3)
