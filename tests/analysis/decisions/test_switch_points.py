import numpy as np
import pytest

import bayeskeep as bk
from analysis.core.decisions import crossings, rivals
from analysis.core.decisions.rivals import MOST_RIVALS
from networks.core.network import Network
from networks.core.node import Kind, Node
from tests.analysis.decisions.brute_force import World, seeded_diagram, with_value
from tests.support.diagrams import decision, umbrella, utility, weighted_sum
from tests.support.networks import node


def place(diagram, switch):
    column = diagram[switch.node].index(switch.outcome) if switch.outcome else 0
    return switch.node, diagram.row_of(switch.node, switch.given), column


def varied_entries(diagram):
    """All the utilities, and the probabilities other than 0, 1, and the second of two that fill a row."""
    for found in (found for found in diagram if found.has_table and found.name not in diagram.observed):
        for row, values in enumerate(found.rows):
            possible = np.flatnonzero(values).tolist()
            columns = [0] if found.kind is Kind.UTILITY else possible if len(possible) > 2 else possible[:-1]
            yield from ((found.name, row, column) for column in columns)


@pytest.mark.parametrize("seed", range(6))
def test_the_policy_is_best_up_to_each_switch_point_and_no_further(seed):
    diagram = seeded_diagram(seed)
    solution, found = bk.solve(diagram), bk.switch_points(diagram, limit=1000)
    switches = {(*place(diagram, s), s.is_above): s for s in found.probabilities + found.utilities}
    assert switches
    for entry in varied_entries(diagram):
        ends = (-50, 50) if diagram[entry[0]].kind is Kind.UTILITY else (1e-6, 1 - 1e-6)
        for is_above, end in enumerate(ends):
            switch = switches.pop((*entry, is_above), None)
            within = with_value(diagram, *entry, switch.switches_at if switch else end)
            assert World(within).regret(solution) < 1e-9
            if switch:
                beyond = with_value(diagram, *entry, switch.switches_at + (1e-6 if is_above else -1e-6))
                assert World(beyond).regret(solution) > 1e-13
                [rule] = [rule for rule in bk.solve(beyond).rules(switch.decision) if rule.given == switch.situation]
                assert rule.utilities[switch.becomes] > rule.utilities[switch.choice]
    assert not switches
    nearest = bk.switch_points(diagram, limit=3)
    assert (nearest.probabilities, nearest.utilities) == (found.probabilities[:3], found.utilities[:3])


@pytest.mark.parametrize("seed", range(24))
def test_the_rivals_that_are_left_out_could_not_have_overtaken_sooner(seed, monkeypatch):
    diagram = seeded_diagram(seed)
    whole = bk.switch_points(diagram, limit=1000).probabilities
    for some in rivals.rivals_of(diagram, bk.solve(diagram)):
        bounds = dict(zip(some.named(slice(None)), some.bounds, strict=True))
        for table in crossings.probability_crossings(diagram, [some], 1000):
            overtaking = table.rivals[table.arising < table.room]
            assert all(bounds[rival] <= far + 1e-9 for rival, far in zip(overtaking, table.distances, strict=True))
    monkeypatch.setattr(rivals, "BATCH", 1)
    nearest = bk.switch_points(diagram, limit=2).probabilities
    assert [switch.distance for switch in nearest] == pytest.approx([switch.distance for switch in whole[:2]])


def test_a_choice_that_is_avoided_counts_only_once_it_makes_an_earlier_one_switch():
    stay = utility("gain", [[[10, 10], [10, 10]], [[4, 0], [4, 20]]], ["enter", "coin", "bet"])
    nodes = [node("coin", "tails heads", [0.9, 0.1]), decision("enter", "no yes"), decision("bet", "no yes", ["enter"])]
    # Inside, betting overtakes when tails falls below 80%. But entering pays only below 50%.
    [switch] = bk.switch_points(Network.of("", [*nodes, stay])).probabilities
    assert (switch.decision, switch.becomes, switch.switches_at) == ("enter", "yes", pytest.approx(0.5))


def test_a_tie_switches_at_once_unless_no_entry_can_break_it():
    coin, call = node("coin", "heads tails", [0.5, 0.5]), decision("call", "heads tails")
    [switch] = bk.switch_points(Network.of("", [coin, call, utility("won", np.eye(2), ["coin", "call"])])).probabilities
    assert (switch.switches_at, switch.is_above, switch.becomes) == (0.5, False, "tails")
    alike = utility("won", [[0.3, 0.3], [0.7, 0.7]], ["coin", "call"])
    assert bk.switch_points(Network.of("", [coin, call, alike])).probabilities == []


def test_too_many_rivals_are_refused():
    seen = [node(f"n{i}", "a b", [0.5, 0.5]) for i in range(MOST_RIVALS.bit_length())]
    names = [found.name for found in seen]
    gains = [utility(f"u{name}", np.eye(2), [name, "act"]) for name in names]
    with pytest.raises(bk.Error, match=f"limit is {MOST_RIVALS:,}"):
        bk.switch_points(Network.of("", [*seen, decision("act", "a b", names), *gains]))
    with pytest.raises(bk.Error, match="at least 1"):
        bk.switch_points(umbrella(), limit=0)


@pytest.mark.parametrize("is_also_added", [False, True])
def test_a_utility_that_feeds_an_expression_has_switch_points(is_also_added):
    cost = utility("cost", [[4, 10], [4, 1]], ["rain", "cover"])
    felt = Node("felt", (), ("cost",), kind=Kind.UTILITY, expression="100 - sqrt(x0) ** 4")
    nodes = [node("rain", "yes no", [0.3, 0.7]), decision("cover", "yes no"), cost, felt]
    diagram = Network.of("", nodes + [weighted_sum("paid", cost=-1.0)] * is_also_added)
    found = {(*s.given.values(), s.is_above): s.switches_at for s in bk.switch_points(diagram).utilities}

    def loss(cost):
        return cost**2 + cost * is_also_added

    assert set(found) == {("yes", "yes", True), ("no", "yes", True), ("yes", "no", False)}
    covered, bare = loss(4), 0.3 * loss(10) + 0.7 * loss(1)
    assert 0.3 * loss(found["yes", "yes", True]) + 0.7 * loss(4) == pytest.approx(bare)
    assert 0.3 * loss(4) + 0.7 * loss(found["no", "yes", True]) == pytest.approx(bare)
    assert 0.3 * loss(found["yes", "no", False]) + 0.7 * loss(1) == pytest.approx(covered)
    assert bk.switch_points(diagram, limit=1).utilities == bk.switch_points(diagram).utilities[:1]


@pytest.mark.parametrize("seed", [1, 3])
def test_the_policy_is_best_up_to_the_switch_point_of_each_weight(seed):
    diagram = seeded_diagram(seed)
    solution, found = bk.solve(diagram), bk.switch_points(diagram).weights

    def regret(switch, weight):
        total = diagram[switch.node]
        weights = dict(zip(total.parents, total.weights, strict=True)) | {switch.weight_of: weight}
        return World(diagram.with_nodes([weighted_sum(total.name, **weights)])).regret(solution)

    assert found
    for switch in found:
        assert switch.value * switch.switches_at > 0
        assert regret(switch, switch.switches_at) < 1e-7
        assert regret(switch, switch.switches_at + (1e-4 if switch.is_above else -1e-4)) > 1e-10
