"""Reading the tables of BIF and XMLBIF 0.2: rows labelled with the parents' outcomes, a default row, or one list."""

from array import array
from collections.abc import Iterable, Sequence
from math import prod

import numpy as np

from groundwork.errors import Error
from groundwork.wording import counted, quoted, row_name
from networks.core.formats.parsing.parsed_file import ParsedFile, ParsedNode
from networks.core.formats.report import Note, Topic
from networks.core.formats.syntax.scanner import numbers, words
from networks.core.node import Array
from networks.core.validation import ROUNDING


class LabelledTable:
    """Collects one node's table, statement by statement."""

    def __init__(self, parsed: ParsedFile, node: ParsedNode) -> None:
        self.parsed, self.node = parsed, node
        *sizes, self.width = node.shape
        self.listed: Array | None = None
        """The whole table as one list, in an order that is not yet known."""
        self._default: list[float] | None = None
        self._indices = [{name: i for i, name in enumerate(parsed.nodes[parent].outcomes)} for parent in node.parents]
        # Large tables repeat few rows, so each distinct one is read only once.
        self._distinct: dict[str, int] = {}
        self._entries = array("d")
        self._which = array("i", [-1]) * prod(sizes)
        """For each row, its place in `_entries`. Without a label it is the last, where the default goes."""

    def add_row(self, outcomes: Sequence[str], text: str) -> None:
        row = 0
        try:
            for index, outcome in zip(self._indices, outcomes, strict=True):
                row = row * len(index) + index[outcome]
        except KeyError:
            parent = next(name for name, own in zip(self.node.parents, self._indices, strict=True) if own is index)
            raise Error(f'"{parent}" has no outcome "{outcome[:80]}". Its outcomes are {quoted(index)}.') from None
        except ValueError:
            needed = counted(len(self._indices), "outcome")
            raise Error(f'A row of "{self.node.name}" needs {needed} in its label, one for each parent.') from None
        if self._which[row] >= 0:
            given = self.parsed.outline.given(self.node.name, row)
            raise Error(f"The row {row_name(self.node.name, given)} comes twice.")
        if text not in self._distinct:
            self._entries.fromlist(self._row(text))
        self._which[row] = self._distinct.setdefault(text, len(self._distinct))

    def add_default(self, text: str) -> None:
        if self._default is not None:
            raise Error(f'"{self.node.name}" has a second default row.')
        self._default = self._row(text)

    def add_list(self, text: str) -> None:
        if self.listed is not None:
            raise Error(f'"{self.node.name}" has a second table.')
        self.listed = self.node.listed_rows(text)

    def place(self, by_row: bool) -> None:
        """Give the node its rows. Labelled ones come first, then the list, then the default."""
        self._distinct.clear()
        self._entries.fromlist(self._default or [0.0] * self.width)
        rows = np.frombuffer(self._entries).reshape(-1, self.width).take(self._which, axis=0)
        if -1 in self._which:
            rest = np.array(self._which) < 0
            if self.listed is not None:
                rows[rest] = (self.listed if by_row else _turned(self.listed))[rest]
            elif self._default is None:
                self.node.missing = rest
        self.node.rows = rows

    def _row(self, text: str) -> list[float]:
        items = words(text, self.width)
        if len(items) != self.width:
            raise Error(f'A row of "{self.node.name}" needs {counted(self.width, "number")}, one for each outcome.')
        return numbers(items)


def place_tables(parsed: ParsedFile, tables: Iterable[LabelledTable]) -> None:
    """Give each node its rows, deciding once for the whole file in which order plain lists of numbers run.

    A list has the node's own outcome slowest, but some are typed row by row.
    A table that is a set of distributions in either order says nothing, and has no vote.
    """
    waiting, votes = [], set()
    for table in tables:
        if table.listed is None or not table.node.parents:
            table.place(by_row=True)
        else:
            waiting.append(table)
            votes.add((_are_distributions(table.listed), _are_distributions(_turned(table.listed))))
    by_row = (True, False) in votes and (False, True) not in votes
    for table in waiting:
        table.place(by_row)
    if votes:
        order = "fastest (row by row), since they sum to one only that way" if by_row else "slowest, as in JavaBayes"
        parsed.notes.append(Note(Topic.INTERPRETED, f"Tables were read with the node's own outcome changing {order}."))


def _turned(rows: Array) -> Array:
    return rows.reshape(rows.shape[::-1]).T


def _are_distributions(rows: Array) -> bool:
    """Rows of zeros, which stand for impossible conditions, do not count against it."""
    with np.errstate(all="ignore"):
        sums = rows.sum(axis=1)
        return bool(((abs(sums - 1) <= ROUNDING) | (abs(sums / 100 - 1) <= ROUNDING) | (sums == 0)).all())
