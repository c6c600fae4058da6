from elicitation.core.comparison.neighbourhood import MOST_NEIGHBOURS, neighbourhood
from networks.core.diff import Diff
from networks.core.network import Network
from tests.support.networks import garden, node
from tests.support.operations import after, set_row


def drawn(before, *operations):
    drawing = neighbourhood(Diff(before, after(*operations, base=before))).drawing
    return {box.name: box.note for box in drawing.boxes}, {(arc.parent, arc.child): arc.note for arc in drawing.arcs}


def test_only_the_changed_node_and_its_neighbours_are_drawn():
    boxes, arcs = drawn(garden(), set_row("slippery", [0.1, 0.9], wet="no"))
    assert (boxes, arcs) == ({"slippery": "table changed", "wet": ""}, {("wet", "slippery"): ""})


def test_a_removed_node_is_drawn_with_the_arcs_that_replace_it():
    boxes, arcs = drawn(garden(), {"op": "remove_node", "node": "wet"})
    assert (boxes["wet"], arcs["rain", "wet"], arcs["rain", "slippery"]) == ("removed", "removed", "new")


def test_a_reversed_arc_is_drawn_once():
    _, arcs = drawn(garden(), {"op": "reverse_arc", "parent": "season", "child": "rain"})
    assert arcs == {("rain", "wet"): "", ("rain", "season"): "reversed"}


def test_a_hub_does_not_bring_all_its_children():
    children = [node(f"c{i}", "a b", [[0.5, 0.5]] * 2, ["hub"]) for i in range(50)]
    star = Network.of("star", [node("hub", "a b", [0.5, 0.5]), *children])
    near = neighbourhood(Diff(star, after(set_row("hub", [0.1, 0.9]), base=star)))
    assert (len(near.drawing.boxes), near.neighbours_left_out) == (1 + MOST_NEIGHBOURS, 50 - MOST_NEIGHBOURS)
