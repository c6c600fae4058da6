"""The JSON from which a change request's page draws the network as it will be, with what the request changes marked."""

from typing import Any

from elicitation.core.comparison.neighbourhood import Mark, arc_marks, node_marks
from elicitation.core.plan import Plan
from networks.core.diff import Diff
from networks.core.drawing.graph_json import drawn_node
from networks.core.drawing.positions import MOST_BARS, Arrangement, arranged_after
from networks.core.node import Kind, Node

UNMARKED = Mark()


def marked_graph(plan: Plan, base_drawn: Arrangement) -> dict[str, Any]:
    """The nodes and arcs after the operations, and those that they remove. `base_drawn` is the base's arrangement.

    A removed node's name ends in a line break, since a new node may have taken it.
    """
    base, network = plan.working_copy.base, plan.working_copy.network
    diff, drawn = Diff(base, network), arranged_after(base, base_drawn, network)
    marks = {new.key: mark for old, new in diff.edited_nodes if (mark := _slight_mark(old, new))} | node_marks(diff)
    constrained = {name for constraint in plan.constraints for name in constraint.axes}
    asked = {cost.table: cost.general for cost in plan.costs}

    def shown(node: Node, among: Arrangement, **more: Any) -> dict[str, Any]:
        tone, note = marks.get(node.key, UNMARKED)
        found = drawn_node(node, among, node.name in constrained, is_unassessed=False)
        found.update(title=node.title, hasTable=node.has_table, tone=tone, note=note, **more)
        return found

    nodes = {node.key: shown(node, drawn, asked=asked.get(node.name, 0)) for node in network}
    for node in diff.removed_nodes:
        nodes[node.key] = shown(node, base_drawn, name=f"{node.name}\n")
    arcs = [
        {
            "parent": nodes[parent]["name"],
            "child": nodes[child]["name"],
            "dashed": note == "removed" or nodes[child]["kind"] is Kind.DECISION,
            "tone": tone,
            "note": note,
        }
        for (parent, child), (tone, note) in arc_marks(diff).items()
    ]
    return {"nodes": list(nodes.values()), "arcs": arcs, "scale": drawn.scale, "mostBars": MOST_BARS}


def _slight_mark(old: Node, new: Node) -> Mark | None:
    """The mark of a change that moves no probability and no name."""
    if (old.details, old.description) != (new.details, new.description):
        return Mark("accent", "edited")
    return Mark("accent", "moved") if old.position != new.position else None
