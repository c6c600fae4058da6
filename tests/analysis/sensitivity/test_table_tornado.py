from functools import reduce
from itertools import product

import pytest

import bayeskeep as bk
from analysis.core import refitting
from analysis.core.table_tornado import table_tornado
from networks.core.inference import probability
from networks.core.network import Network
from tests.support import oracle
from tests.support.diagrams import umbrella
from tests.support.finite_differences import moved, random_question
from tests.support.networks import garden, node

WET = {"name": "Wet", "variables": ["wet"], "table": [0.6, 0.4]}


def every_table(network, name, margin=0):
    """The network with each combination of moves: in each row of this table, one entry at one end of its range."""
    choices = [
        [
            (network.given(name, row), outcome, to)
            for outcome, p in zip(network[name].outcomes, values, strict=True)
            for to in (max(0, min(p / (2 - p), p - margin)), min(1, max(2 * p / (1 + p), p + margin)))
        ]
        for row, values in enumerate(network[name].rows)
    ]
    return (reduce(lambda n, move: moved(n, name, *move), moves, network) for moves in product(*choices))


@pytest.mark.parametrize("seed", range(8))
def test_a_bar_spans_every_combination_of_its_rows_moves(seed):
    network, target, evidence = random_question(seed)
    margin = 0.05 * (seed > 3)
    bars = {bar.node: bar for bar in bk.table_tornado(network, target, "o0", evidence, margin=margin)}
    now = oracle.marginal(network, [target], evidence)[0]
    for table in (table for table in network if len(table.rows) <= 3 and table.name not in network.observed):
        changed = (each for each in every_table(network, table.name, margin) if probability(each, evidence))
        found = [oracle.marginal(each, [target], evidence)[0] for each in changed]
        bar = bars.get(table.name)
        assert ((bar.lowest, bar.highest) if bar else (now, now)) == pytest.approx((min(found), max(found)))
    assert [bar.swing for bar in bars.values()] == sorted((bar.swing for bar in bars.values()), reverse=True)


@pytest.mark.parametrize("is_estimated", [False, True])
def test_with_constraints_a_bar_is_what_the_table_and_a_refit_give(is_estimated, monkeypatch):
    if is_estimated:
        monkeypatch.setattr(refitting, "SPARE", 1)
        monkeypatch.setattr(refitting, "TRIED_FOR_EACH", 0)
    found = table_tornado(bk.integrate(garden(), [WET]).network, "rain", "none")
    bars = {bar.node: bar for bar in found.bars}
    assert bool(found.untried) == is_estimated
    for name in ("season", "rain", "sprinkler"):
        reached = [bk.query(bk.integrate(each, [WET]).network)["rain"]["none"] for each in every_table(garden(), name)]
        assert (bars[name].lowest, bars[name].highest) == pytest.approx((min(reached), max(reached)), abs=1e-6)


def test_a_table_of_a_diagram_spans_the_bars_of_its_rows():
    tables = {bar.node: bar for bar in bk.table_tornado(umbrella(), "soaked", "yes", odds=20)}
    for row in bk.tornado(umbrella(), "soaked", "yes", odds=20):
        assert all(
            tables[row.node].lowest - 1e-12 <= end <= tables[row.node].highest + 1e-12
            for end in (row.at_low, row.at_high)
        )


def test_a_target_that_cannot_move_has_no_bars():
    assert bk.table_tornado(bk.integrate(garden(), [WET]).network, "wet", "yes") == []
    assert bk.table_tornado(Network.of("", [node("sure", "yes", [1])]), "sure", "yes") == []
