from dataclasses import replace
from itertools import combinations

import pytest

from networks.core.drawing import layers
from networks.core.drawing.positions import arranged, box, laid_out
from networks.core.drawing.small_graph import Arc, Box, Drawing
from networks.core.network import Network
from tests.support.constraints import weighted
from tests.support.networks import garden, node, random_network


def positions(network):
    return {found.name: found.position for found in network}


def placed(network, **points):
    return network.with_nodes(replace(network[name], position=point) for name, point in points.items())


def overlapping(network):
    centres = arranged(network).centres
    return [
        (a.name, b.name)
        for a, b in combinations(network, 2)
        if all(abs(centres[a.name][i] - centres[b.name][i]) < (box(a)[i] + box(b)[i]) / 2 for i in (0, 1))
    ]


@pytest.mark.parametrize("seed", range(6))
def test_a_fresh_layout_is_drawn_as_it_is_stored_and_is_repeatable(seed):
    network = random_network(seed, nodes=40, max_outcomes=8, max_parents=2)
    result = laid_out(network)
    assert not overlapping(result)
    assert arranged(result).centres == positions(result) == positions(laid_out(network))
    assert any(all(result[p].position[i] < n.position[i] for n in result for p in n.parents) for i in (0, 1))


def test_a_graph_past_the_budget_is_laid_out_without_dot(monkeypatch):
    monkeypatch.setattr(layers, "DOT_BUDGET", 10)
    monkeypatch.setattr(layers, "pygraphviz", None)
    result = laid_out(random_network(0, nodes=150))
    assert not overlapping(result)
    assert all(result[parent].position[1] < n.position[1] for n in result for parent in n.parents)


def test_positions_from_a_file_are_kept_and_the_drawing_scales_them():
    network = placed(garden(), season=(0, 0), rain=(0, 30), sprinkler=(60, 30), wet=(30, 60), slippery=(30, 90))
    assert laid_out(network) is network
    drawn = arranged(network)
    assert drawn.scale > 1
    assert drawn.centres["slippery"] == (30 * drawn.scale, 90 * drawn.scale)
    assert not overlapping(network)


def test_two_nodes_in_one_place_are_parted_in_the_drawing_alone():
    network = laid_out(random_network(1, nodes=30))
    network = placed(network, n1=network["n0"].position)
    assert laid_out(network) is network
    assert arranged(network).scale == 1
    assert not overlapping(network)


def test_positions_that_are_all_the_same_are_replaced():
    network = placed(garden(), **dict.fromkeys(garden().nodes, (0.0, 0.0)))
    assert positions(laid_out(network)) == positions(laid_out(garden()))


@pytest.mark.parametrize("count", [1, 12, 120])
def test_new_nodes_move_no_other(count):
    before = laid_out(garden())
    new = [node(f"new {i}", "a b", [[0.5, 0.5]] * 2, ["wet"]) for i in range(count)]
    after = laid_out(before.with_nodes(new))
    assert positions(after).items() > positions(before).items()
    assert not overlapping(after)
    assert arranged(after).centres == positions(after)


def test_a_new_node_goes_near_its_neighbours():
    before = laid_out(random_network(2, nodes=100))
    after = laid_out(before.with_nodes([node("new", "a", [[1]] * before["n7"].width, ["n7"])]))
    assert max(abs(after["new"].position[i] - after["n7"].position[i]) for i in (0, 1)) < 500


def test_added_nodes_get_no_position():
    source = garden()
    fitted = replace(weighted(source, {("wet",): source["wet"].table[0, 0]}), fitted_from=source)
    result = laid_out(fitted)
    assert positions(result) == positions(result.source) | {"factor 0": None}


def test_extreme_positions_and_an_empty_network():
    assert not overlapping(laid_out(placed(garden(), season=(1e308, 0), rain=(-1e308, 1e-300), wet=(0, 0))))
    assert arranged(laid_out(Network("empty", {}))).centres == {}


def test_a_drawing_may_show_an_arc_both_ways():
    drawing = Drawing([Box("a", "A"), Box("b", "B")], [Arc("a", "b", note="removed"), Arc("b", "a", note="new")])
    assert '"x"' in drawing.json
    assert drawing.noted_arcs == ["A to B: removed", "B to A: new"]
