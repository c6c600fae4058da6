"""The part of the graph that a change touches, with its nearest neighbours, ready to draw."""

from typing import NamedTuple

from networks.core.diff import Diff, arcs_of
from networks.core.drawing.small_graph import Arc, Box, Drawing

MOST_CHANGED = 30
MOST_NEIGHBOURS = 12


class Mark(NamedTuple):
    tone: str = ""
    note: str = ""


class Neighbourhood(NamedTuple):
    drawing: Drawing
    changed_left_out: int
    neighbours_left_out: int


def neighbourhood(diff: Diff) -> Neighbourhood:
    marks, arcs = node_marks(diff), arc_marks(diff)
    touched = list(dict.fromkeys([*marks, *(key for arc, mark in arcs.items() if mark.note for key in arc)]))
    centre = dict.fromkeys(touched[:MOST_CHANGED])
    parents, children = [a for a, b in arcs if b in centre], [b for a, b in arcs if a in centre]
    neighbours = list(dict.fromkeys(key for key in parents + children if key not in centre and key not in marks))
    shown = centre | dict.fromkeys(neighbours[:MOST_NEIGHBOURS])

    nodes = {**diff.before.by_key, **diff.after.by_key}
    drawing = Drawing(
        [Box(key, nodes[key].label, nodes[key].kind, *marks.get(key, Mark())) for key in shown],
        [
            Arc(parent, child, *mark, dashed=mark.note == "removed")
            for (parent, child), mark in arcs.items()
            if parent in shown and child in shown
        ],
    )
    return Neighbourhood(drawing, len(touched) - len(centre), len(neighbours[MOST_NEIGHBOURS:]))


def arc_marks(diff: Diff) -> dict[tuple[str, str], Mark]:
    """Every arc of the new network and each that is removed, by its nodes' keys, with what happened to it."""
    arcs = dict.fromkeys(arcs_of(diff.after), Mark())
    arcs |= dict.fromkeys(diff.new_arcs, Mark("success", "new"))
    for parent, child in diff.removed_arcs:
        if (child, parent) in arcs:
            arcs[child, parent] = Mark("warning", "reversed")
        else:
            arcs[parent, child] = Mark("error", "removed")
    return arcs


def node_marks(diff: Diff) -> dict[str, Mark]:
    """What happened to each node, by key. The weightiest things come first, and a node gets only one."""
    pairs, source = diff.edited_nodes, diff.after.source
    constrained = [diff.after[name] for _, new in diff.constraints if new for name in new.axes]
    marks: dict[str, Mark] = {}
    for mark, nodes in [
        (Mark("success", "new"), [node for node in diff.new_nodes if node.name in source]),
        (Mark("error", "removed"), diff.removed_nodes),
        (Mark("warning", "outcomes changed"), [b for a, b in pairs if set(a.outcome_keys) != set(b.outcome_keys)]),
        (Mark("info", "table changed"), [table.node for table in diff.tables if not table.fitted]),
        (Mark("info", "weights changed"), [b for a, b in pairs if a.weights != b.weights]),
        (Mark("violet", "added by the fit"), diff.new_nodes),
        (Mark("violet", "constrained"), constrained),
        (Mark("violet", "refitted"), [table.node for table in diff.tables]),
        (Mark("accent", "renamed"), [b for a, b in pairs if (a.name, a.title) != (b.name, b.title)]),
        (Mark("accent", "outcomes edited"), [b for a, b in pairs if a.outcome_labels != b.outcome_labels]),
    ]:
        for node in nodes:
            marks.setdefault(node.key, mark)
    return marks
