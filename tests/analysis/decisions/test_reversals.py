"""A number that feeds an expression can switch a choice and soon switch it back."""

import numpy as np
import pytest

import bayeskeep as bk
from analysis.core.decisions import expression_brackets
from analysis.core.decisions.intervals import Interval, bounds_of
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.rules.formula import evaluate
from tests.analysis.decisions.brute_force import seeded_diagram, with_value
from tests.support.diagrams import decision, utility, weighted_sum
from tests.support.networks import node


def expression(name, formula, *parents):
    return Node(name, (), parents, kind=Kind.UTILITY, expression=formula)


def above(diagram, *given):
    found = bk.switch_points(diagram, limit=100).utilities
    return next((s for s in found if s.is_above and (s.node, *s.given.values()) == given), None)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("20 if abs(x0 - 37) < 1e-5 else -x0", 37 - 1e-5),
        ("20 if 37 < x0 <= 37.001 else -x0", 37),
        ("max(-x0, 1 - 1e6 * (x0 - 37) ** 2)", 37 - 1e-3),
        ("20 * (floor(x0 * 100) == 3700) - (x0 > 0)", 37),
        ("1e-3 / abs(x0 - 37) * (x0 > 0) - (x0 > 0)", 37 - 1e-3),
        ("max(-x0, -1e-3 - (x0 - 37) ** 2)", None),
        ("20 if x0 > 37 else -x0 + 0 * sqrt((x0 - 20) ** 2 - 1e-4)", None),
    ],
)
def test_a_narrow_reversal_is_found_unless_the_expression_fails_first(formula, expected):
    nodes = [decision("act", "stay go"), utility("cost", [0, 1], ["act"]), expression("felt", formula, "cost")]
    switch = above(Network.of("", nodes), "cost", "go")
    assert (switch and switch.switches_at) == (expected and pytest.approx(expected, abs=1e-8))


def test_it_is_found_beside_a_tie_that_no_bound_can_clear():
    cost = utility("cost", [[0, 1], [2, 2]], ["day", "act"])
    nodes = [node("day", "work rest", [0.5, 0.5]), decision("act", "stay go", ["day"]), cost, utility("x", 1.0)]
    felt = expression("felt", "x1 - x0 + 9 * (x0 == 1) * (abs(x1 + 37) < 1e-4)", "cost", "x")
    [switch] = [s for s in bk.switch_points(Network.of("", [*nodes, felt])).utilities if s.node == "x"]
    assert switch.switches_at == pytest.approx(-37 + 1e-4, abs=1e-8)


def test_a_weight_that_feeds_an_expression_and_the_total():
    nodes = [decision("act", "stay go"), utility("cost", [0, 1], ["act"]), weighted_sum("scaled", cost=2.0)]
    nodes += [expression("felt", "50 * (abs(x0 - 7) < 1e-3)", "scaled"), weighted_sum("paid", scaled=-1.0)]
    [switch] = [s for s in bk.switch_points(Network.of("", nodes)).weights if s.node == "scaled"]
    assert switch.switches_at == pytest.approx(7 - 1e-3)


@pytest.mark.parametrize(("policies", "formula"), [(100, "20 if 37 < x0 < 37.001 else min(x0, 5)"), (1, "x0 - 27")])
def test_the_search_goes_on_past_a_change_in_an_avoided_situation(policies, formula, monkeypatch):
    monkeypatch.setattr(expression_brackets, "MOST_POLICIES", policies)
    stake = utility("stake", [[0, 0], [0, -1]], ["enter", "bet"])
    nodes = [
        decision("enter", "no yes"),
        decision("bet", "no yes", ["enter"]),
        stake,
        expression("felt", formula, "stake"),
    ]
    home = utility("home", [10 if policies > 1 else 37, 0], ["enter"])
    switch = above(Network.of("", [*nodes, home]), "stake", "yes", "yes")
    assert (switch.decision, switch.switches_at) == ("enter", pytest.approx(37))


@pytest.mark.parametrize("seed", [2, 4, 6])
def test_no_value_before_a_switch_point_switches_a_choice(seed):
    wavy = expression("felt", "x0 + 3 * abs(x1 - floor(x1) - 0.5) * x0 - min(x1, 2) ** 2", "u1", "u2")
    diagram = seeded_diagram(seed).with_nodes([wavy])
    before = bk.solve(diagram)

    def holds(switch, value):
        after = bk.solve(with_value(diagram, switch.node, diagram.row_of(switch.node, switch.given), 0, value))
        kept = {(name, *r.given.items()): r.utilities for name in after.policies for r in after.rules(name)}
        worths = ((kept[name, *r.given.items()], r) for name in before.policies for r in before.rules(name))
        return all(worth[r.choice] >= max(worth.values()) - 1e-10 for worth, r in worths if r.probability)

    switches = [switch for switch in bk.switch_points(diagram, limit=12).utilities if switch.node != "u0"]
    assert switches
    for switch in switches:
        assert all(holds(switch, value) for value in np.linspace(switch.value, switch.switches_at, 30)[:-1])
        assert not holds(switch, switch.switches_at + (1e-6 if switch.is_above else -1e-6))


@pytest.mark.parametrize(
    "formula",
    [
        "a * b - a / b + -a",
        "a ** 2 + b ** 3 - a ** -1 + abs(a) ** b + a ** floor(b)",
        "sqrt(a) + log(b) + log10(a * b) - exp(a)",
        "min(a, b, 1) * max(a, -b)",
        "(floor(a) == floor(b)) + 2 * (floor(a) != 1) + 4 * (a < b <= 1)",
        "a if not floor(b) or a > 1 and floor(a) else -b",
        "min(1 / a, 5)",
    ],
)
def test_the_bounds_of_a_formula_hold_all_its_values(formula):
    rng = np.random.default_rng(0)
    lows, widths = rng.normal(0.5, 2, (2, 2000)), rng.exponential(0.7, (2, 2000))
    low, high = bounds_of(formula, dict(zip("ab", map(Interval, lows, lows + widths), strict=True)))
    values = evaluate(formula, dict(zip("ab", lows[:, None] + widths[:, None] * rng.random((2, 200, 1)), strict=True)))
    is_bounded = ~np.isnan(low + high)
    assert is_bounded.sum() > 200
    assert ((low <= values) & (values <= high))[:, is_bounded].all()
    points = dict(zip("ab", lows, strict=True))
    for end in bounds_of(formula, {name: Interval(point, point) for name, point in points.items()}):
        np.testing.assert_allclose(end, evaluate(formula, points))
