"""With constraints, a switch point is where a choice switches once the source is changed and fitted again."""

from dataclasses import replace

import pytest
from scipy.special import expit, logit

import bayeskeep as bk
from analysis.core import refitting
from networks.core.network import Network
from tests.analysis.decisions.brute_force import World, seeded_diagram
from tests.support.diagrams import decision, utility
from tests.support.finite_differences import really_changed, source_entries
from tests.support.networks import node

SIGN = node("sign", "up down", [[[0.9, 0.1], [0.6, 0.4]], [[0.5, 0.5], [0.1, 0.9]]], ["wind", "tide"])
CAUSES = [node("wind", "fair foul", [0.55, 0.45]), node("tide", "high low", [0.5, 0.5])]
GAIN = utility("gain", [[1, 0], [-1, 0]], ["wind", "sail"])


def constrained(seed):
    diagram = seeded_diagram(seed)
    diagram = replace(diagram.with_nodes([], without=diagram.observed), observed={})
    table = [0.8 * p + 0.2 / diagram["c1"].width for p in bk.query(diagram)["c1"].values()]
    return bk.integrate(diagram, [{"name": "R", "variables": ["c1"], "table": table}]).network


@pytest.mark.parametrize("seed", [1, 2, 4, 5])
def test_the_policy_is_best_up_to_each_switch_point_and_no_further(seed):
    diagram = constrained(seed)
    solution, found = bk.solve(diagram), bk.switch_points(diagram, limit=1000).probabilities
    switches = {(s.node, *s.given.values(), s.outcome, s.is_above): s for s in found}
    for name, given, outcome, value in source_entries(diagram):
        row = diagram.source[name].rows[diagram.source.row_of(name, given)]
        if not 0 < value < 1 or ((row > 0).sum() == 2 and diagram[name].index(outcome) == row.nonzero()[0][1]):
            continue
        for sign in (-1, 1):
            switch = switches.pop((name, *given.values(), outcome, sign > 0), None)

            def regret(far, entry=(name, given, outcome), value=value, sign=sign):
                return World(really_changed(diagram, *entry, expit(logit(value) + sign * far))).regret(solution)

            reach = switch.distance if switch else 8
            assert max(regret(share * reach) for share in (0.3, 0.6, 0.99)) < 1e-9
            assert not switch or (regret(1.01 * reach) > 1e-13 and switch.value == value)
    assert found
    assert not switches


def test_a_switch_that_the_fit_cancels_is_not_listed():
    diagram = Network.of("", [*CAUSES, decision("sail", "yes no"), GAIN])
    assert bk.switch_points(diagram).probabilities
    fitted = bk.integrate(diagram, [{"name": "R", "variables": ["wind"], "table": [0.6, 0.4]}]).network
    assert bk.switch_points(fitted).probabilities == []


@pytest.mark.parametrize("seen", [[], ["tide"]])
@pytest.mark.parametrize("method", ["addnode-eipfp", "addnode"])
def test_an_entry_can_switch_a_choice_through_the_refit_alone(seen, method):
    diagram = Network.of("", [*CAUSES, SIGN, decision("sail", "yes no", seen), GAIN])
    fitted = bk.integrate(diagram, [{"name": "R", "variables": ["sign"], "table": [0.55, 0.45]}], method).network
    assert {switch.node for switch in bk.switch_points(diagram).probabilities} == {"wind"}
    switch = next(switch for switch in bk.switch_points(fitted).probabilities if switch.node == "tide")

    def choices(to):
        rules = bk.solve(really_changed(fitted, "tide", {}, switch.outcome, to)).rules("sail")
        return {rule.choice for rule in rules if rule.given.items() >= switch.situation.items()}

    step = 1e-3 if switch.is_above else -1e-3
    assert choices(switch.switches_at - step) == {switch.choice}
    assert switch.becomes in choices(switch.switches_at + step)


def test_of_too_many_entries_the_nearest_are_tried(monkeypatch):
    diagram = Network.of("", [*CAUSES, SIGN, decision("sail", "yes no"), GAIN])
    fitted = bk.integrate(diagram, [{"name": "R", "variables": ["sign"], "table": [0.55, 0.45]}]).network
    every = bk.switch_points(fitted, limit=2)
    monkeypatch.setattr(refitting, "SPARE", 0)
    monkeypatch.setattr(refitting, "TRIED_FOR_EACH", 1)
    some = bk.switch_points(fitted, limit=2)
    assert (every.untried, some.untried) == (0, 4)
    assert [s.switches_at for s in some.probabilities] == pytest.approx([s.switches_at for s in every.probabilities])
