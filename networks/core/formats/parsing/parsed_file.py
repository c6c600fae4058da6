"""`ParsedFile` collects the nodes and tables that a reader finds in a file, and makes a network of them.

A reader first declares the nodes and their parents. The structure is then checked, so that a table past the
limits is refused before any is allocated. Only then are the tables read.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import isfinite, prod

import numpy as np

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.names import UNPRINTABLE
from groundwork.wording import quoted, suggestion
from networks.core.formats.parsing.rows import Mask, RowRules
from networks.core.formats.report import Note, Topic
from networks.core.formats.syntax.scanner import at_line, is_number, numbers, on_line, words
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.noisy_max import NoisyMax
from networks.core.origins import Origin
from networks.core.validation import check_node, check_structure, table_shape

_KINDS_LISTED = 50


@dataclass
class ParsedNode:
    name: str
    line: int
    """Where the node is declared or, once its parents and table have been seen, where they are."""
    kind: Kind = Kind.CHANCE
    outcomes: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    title: str = ""
    outcome_titles: list[str] = field(default_factory=list)
    description: str = ""
    position: tuple[float, float] | None = None
    weights: tuple[float, ...] | None = None
    generator: NoisyMax | None = None
    rows: Array | None = None
    missing: Mask | None = None
    """The rows that the file leaves out."""
    shape: tuple[int, ...] = ()
    """The shape of the table, known once the structure is checked."""

    def entries(self, text: str, *counts: int) -> list[str]:
        """The items of a table, whose number must be one of `counts`, of which the first is the usual one."""
        items = words(text, counts[0])
        if len(items) not in counts:
            found = f"more than {counts[0]:,}" if len(items) > counts[0] else f"{len(items):,}"
            raise Error(f'The table of "{self.name}" has {found} entries, and needs {counts[0]:,}.')
        return items

    def listed_rows(self, text: str) -> Array:
        """The rows of a table whose numbers are all listed in `text`, row by row."""
        return np.array(numbers(self.entries(text, prod(self.shape)))).reshape(-1, self.shape[-1])


@dataclass
class ParsedFile:
    name: str = ""
    title: str = ""
    description: str = ""
    nodes: dict[str, ParsedNode] = field(default_factory=dict)
    originals: dict[str, str] = field(default_factory=dict)
    """By node, the property in which an export of ours says what its ids stand for."""
    rows_are_weights: bool = False
    notes: list[Note] = field(default_factory=list)
    _not_kept: dict[str, dict[str, None]] = field(default_factory=dict)
    _refused: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    outline: Network = field(init=False)
    """The checked structure, without tables."""

    def declare(self, name: str, line: int, kind: Kind = Kind.CHANCE) -> ParsedNode:
        if name in self.nodes:
            raise at_line(line, f'Two nodes are called "{name}".')
        if len(self.nodes) >= limits.NODES:
            raise at_line(line, TooLarge(f"The file has more nodes than the limit of {limits.NODES:,}."))
        return self.nodes.setdefault(name, ParsedNode(name, line, kind))

    def node(self, name: str, line: int) -> ParsedNode:
        if name not in self.nodes:
            raise at_line(line, f'There is no node "{name[:80]}".{suggestion(name[:80], self.nodes)}')
        return self.nodes[name]

    def not_kept(self, what: str, node: str = "") -> None:
        """Note for the import report that something in the file is left out."""
        what = what[:80] if what[:80] in self._not_kept or len(self._not_kept) < _KINDS_LISTED else "Further properties"
        self._not_kept.setdefault(what, {})[node] = None

    def refuse(self, reason: str, node: str, line: int) -> None:
        """Note a node that makes the model unsupported. `check_supported` then names all such nodes together."""
        self._refused.setdefault(reason, []).append((node, line))

    def join_spaced_parents(self) -> None:
        """Find the parents in lists that only spaces separate, although pgmpy writes names that hold spaces too."""
        longest = max((name.count(" ") + 1 for name in self.nodes if len(name) <= limits.NAME_LENGTH), default=1)
        for node in self.nodes.values() if longest > 1 else ():
            # For each number of words, at most two ways to read them as names: two already show that it is ambiguous.
            ways: list[list[list[str]]] = [[[]]]
            for end in range(1, min(len(node.parents), longest * limits.PARENTS) + 1):
                names = ((start, " ".join(node.parents[start:end])) for start in range(max(end - longest, 0), end))
                ways.append([[*way, name] for start, name in names if name in self.nodes for way in ways[start]][:2])
            if len(ways[-1]) > 1:
                either = ", or ".join(map(quoted, ways[-1]))
                raise at_line(node.line, f'The parents of "{node.name}" could be {either}. Rename one of them.')
            if ways[-1] and len(ways) > len(node.parents):
                node.parents = ways[-1][0]

    def check_supported(self) -> None:
        if self._refused:
            reasons = (f"{reason}: {quoted(dict(nodes))}" for reason, nodes in self._refused.items())
            first = min(line for nodes in self._refused.values() for _, line in nodes)
            raise at_line(first, f"BayesKeep reads static, discrete models only. This one has {'; '.join(reasons)}.")

    def check_structure(self) -> None:
        """Check the nodes and arcs, and work out the tables' shapes. Call this before any table is read."""
        self.check_supported()
        if not self.nodes:
            raise at_line(1, "The file declares no nodes.")
        self.outline = Network.of(_printable(self.name), map(_bare, self.nodes.values()), _printable(self.description))
        try:
            check_structure(self.outline)
        except Error as error:
            for node in self.nodes.values():  # again, one by one, to find the line
                with on_line(node.line):
                    check_node(self.outline, self.outline[node.name])
            on_cycle = (node for node in self.nodes.values() if f" {node.name} →" in str(error))
            raise at_line(next(on_cycle, node).line, error) from None
        for node, bare in zip(self.nodes.values(), self.outline, strict=True):
            node.shape = table_shape(self.outline, bare)

    def check_not_cut_off(self, described: list[str], last_line: int, keyword: str) -> None:
        """Refuse a file that seems to have lost its end, in a format that has no closing mark to show it.

        `described` are the nodes that have a block for their parents and table, in the order of those blocks.
        An author may leave out one, or several before the last node's. Otherwise the end of the file is lost.
        """
        present = set(described)
        absent = tuple(n.name for n in self.nodes.values() if n.name not in present and n.kind is not Kind.DECISION)
        if len(absent) > 1 and described[-1:] != list(self.nodes)[-1:]:
            raise at_line(
                last_line,
                f"The file ends without the parents and tables of {quoted(absent)}, so it seems to be cut off. "
                f'If they are still to be assessed, give each an empty block: "{keyword} ({absent[0]}) {{ }}".',
            )
        if absent:
            message = f"Nothing states the parents of {quoted(absent)}, so there are none. Is the file cut off?"
            self.notes.append(Note(Topic.INTERPRETED, message, absent))

    def to_network(self) -> tuple[Network, list[Note]]:
        rules = RowRules(self.outline, self.rows_are_weights)
        made: list[Node] = []
        for node in self.nodes.values():
            with on_line(node.line):
                made.append(self._with_table(node, rules))
        for what, owners in self._not_kept.items():
            names = tuple(filter(None, owners))
            self.notes.append(Note(Topic.NOT_KEPT, f"{what} ({quoted(names)})." if names else f"{what}.", names))
        return self.outline.with_nodes(made), [*rules.notes, *self.notes]

    def _with_table(self, parsed: ParsedNode, rules: RowRules) -> Node:
        node = self.outline.nodes[parsed.name]
        if not node.has_table:
            return node
        shape = parsed.shape
        rows, unassessed = rules.apply(node, parsed.rows, parsed.missing)
        parsed.rows = None  # so that a normalised table does not take twice its memory
        origins = np.zeros(rows.shape, np.uint32)
        if unassessed is not None:
            origins[unassessed] = Origin.NOT_ASSESSED
        return replace(node, table=rows.reshape(shape), origins=origins.reshape(shape), generator=parsed.generator)


def position_in(text: str) -> tuple[float, float] | None:
    """The position `(x, y)`, or the centre of the box `left top right bottom`. A garbled one is no position."""
    items = words(text, 4)
    if len(items) not in (2, 4) or not all(is_number(item) and isfinite(float(item)) for item in items):
        return None
    left, top, right, bottom = map(float, (items * 2)[:4])
    return left / 2 + right / 2, top / 2 + bottom / 2


def _bare(node: ParsedNode) -> Node:
    return Node(
        node.name,
        tuple(node.outcomes),
        tuple(node.parents),
        kind=node.kind,
        title=_title(node.title, node.name),
        outcome_titles=_titles(node.outcome_titles, node.outcomes),
        description=_title(node.description, node.name),
        position=node.position,
        weights=node.weights,
    )


def _titles(titles: list[str], names: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(_title, titles + [""] * limits.OUTCOMES, names)) if titles else ()


def _title(title: str, name: str) -> str:
    """A title, or nothing if it only repeats the name, which tools fill in where there is no title."""
    title = _printable(title)
    return "" if title == name else title


def _printable(text: str) -> str:
    return text and UNPRINTABLE.sub(" ", text).strip()
