"""Reads spreadsheet labels such as `light or heavy`, which stand for a group of a node's outcomes.

Each such label is first added to its node as if it were an outcome. Once the layout is known, the node is narrowed to
the positions that the table has.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from networks.core.node import Node
from networks.core.spreadsheets.cells import Cells
from networks.core.spreadsheets.layout import Layout
from networks.core.spreadsheets.names import Vocabulary
from networks.core.spreadsheets.sheet import TOTAL


class Grouping:
    def __init__(self, cells: Cells, nodes: Sequence[Node]) -> None:
        vocabulary = Vocabulary(nodes)
        labels: dict[Node, dict[tuple[str, ...], str]] = {}
        for text in dict.fromkeys(text for row in cells for text in row if " or " in text):
            parts = text.split(" or ")
            for node in () if vocabulary.owners(text) else vocabulary.owners(parts[0]):
                found = [i for part in parts if (i := vocabulary.outcome(node, part)) is not None]
                if len(found) == len(parts):
                    labels.setdefault(node, {}).setdefault(tuple(node.outcomes[i] for i in found), text)
        self._groups = {node.name: list(found) for node, found in labels.items()}
        self.nodes = [_with_more(node, list(labels[node].values())) if node in labels else node for node in nodes]
        """The nodes, with the labels of groups among their outcomes."""

    def narrowed(self, layout: Layout, lumped: Collection[str]) -> tuple[Layout, dict[str, list[tuple[str, ...]]]]:
        """The layout without the outcomes that its groups stand for, and the groups of each of its nodes.

        The outcomes that the table does not mention are joined in one group, for the nodes named in `lumped`.
        """
        groups = {}

        def narrow(nodes: list[Node], labels: dict[int, tuple[int, ...]]) -> tuple[list[Node], dict]:
            narrowed, moves = [], []
            for axis, node in enumerate(nodes):
                kept = self._kept(node, {at[axis] for at in labels.values()} - {TOTAL}, node.name in lumped)
                groups[node.name] = list(kept.values())
                names, titles = (tuple(texts[i] for i in kept) for texts in (node.outcomes, node.outcome_titles))
                narrowed.append(replace(node, outcomes=names, outcome_keys=names, outcome_titles=titles))
                moves.append({old: new for new, old in enumerate(kept)} | {TOTAL: TOTAL})
            return narrowed, {line: tuple(map(dict.get, moves, at)) for line, at in labels.items()}

        (down, rows), (across, columns) = narrow(layout.down, layout.rows), narrow(layout.across, layout.columns)
        return Layout(down, across, rows, columns, layout.left_out), groups

    def _kept(self, node: Node, used: set[int], is_lumped: bool) -> dict[int, tuple[str, ...]]:
        """The outcomes behind each position that stays, in the order of the node's outcomes."""
        extra = self._groups.get(node.name, [])
        outcomes = node.outcomes[: node.width - len(extra)]
        members = [*zip(outcomes), *extra]
        kept = {i: members[i] for i in used}
        covered = {outcome for group in kept.values() for outcome in group}
        rest = {i: outcome for i, outcome in enumerate(outcomes) if outcome not in covered}
        kept |= {min(rest): tuple(rest.values())} if is_lumped and rest else {i: members[i] for i in rest}
        return dict(sorted(kept.items(), key=lambda item: outcomes.index(item[1][0])))


def _with_more(node: Node, labels: list[str]) -> Node:
    names = (*node.outcomes, *labels)
    return replace(node, outcomes=names, outcome_keys=names, outcome_titles=(*node.outcome_titles, *labels))
