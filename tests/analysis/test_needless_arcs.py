import numpy as np
import pytest

from analysis.core.needless_arcs import needless_arcs
from elicitation.core.plan import plan
from networks.core.node import Kind, Node
from tests.support import oracle
from tests.support.networks import garden, random_network


@pytest.mark.parametrize("seed", range(15))
def test_each_figure_is_that_of_really_removing_the_arc(seed):
    network = random_network(seed, zeros=0.3 * (seed % 2))
    arcs = needless_arcs(network)
    assert len(arcs) == sum(len(node.parents) for node in network)
    for arc in arcs:
        after = plan(network, [{"op": "remove_arc", "parent": arc.parent, "child": arc.child}]).structure
        names = list(network.nodes)
        lost = oracle.divergence(oracle.marginal(network, names), oracle.marginal(after, names))
        assert arc.i_divergence == pytest.approx(lost, abs=1e-10)
        child = network[arc.child]
        assert arc.numbers_saved == (len(child.rows) - len(after[arc.child].rows)) * (child.width - 1)
    assert arcs == sorted(arcs, key=lambda arc: arc.i_divergence / arc.numbers_saved)


def test_an_arc_that_changes_nothing_comes_first():
    network = garden()
    slippery = network["slippery"]
    table = np.repeat(slippery.table[:, None], 2, axis=1)
    idle = Node("slippery", slippery.outcomes, ("wet", "season"), table)
    first = needless_arcs(network.with_nodes([idle]))[0]
    assert (first.parent, first.child, first.i_divergence, first.numbers_saved) == ("season", "slippery", 0, 2)


def test_arcs_that_a_decision_influences_are_left_out():
    network = garden()
    decision = Node("sprinkler", ("on", "off"), kind=Kind.DECISION)
    arcs = needless_arcs(network.with_nodes([decision]))
    assert [(arc.parent, arc.child) for arc in arcs] == [("season", "rain")]
