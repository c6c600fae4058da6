"""The entries of several tables as one flat array, and what it means to vary one of them.

When an entry moves, the rest of its row is scaled in proportion, so that the row still sums to one. If the rest is all
zero, it shares equally what the entry gives up.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from networks.core.inference.flat import starts_of
from networks.core.network import Network
from networks.core.node import Array, Indices, Node


def with_entry(node: Node, row: int, column: int, value: float) -> Node:
    """A copy of the node in which one entry has this value, and the rest of its row makes up for it."""
    return with_entries(node, np.array([row]), np.array([column]), np.array([value]))


def with_entries(node: Node, places: Indices, columns: Indices, values: Array) -> Node:
    """The same for one entry in each of the rows at `places`."""
    rows, rest = node.rows.copy(), np.arange(node.width) != columns[:, None]
    shares = rows[places] * rest
    shares = np.where(shares.any(axis=1, keepdims=True), shares, rest)
    rows[places] = shares / shares.sum(axis=1, keepdims=True) * (1 - values[:, None])
    rows[places, columns] = values
    return replace(node, table=rows.reshape(node.table.shape))


def cut(node: Node, array: NDArray, fixed: Mapping[str, int]) -> NDArray:
    """An array that has an axis for each of the node's parents first, at the outcomes of the parents that are fixed."""
    if fixed.keys().isdisjoint(node.parents):
        return array
    return array[tuple([fixed.get(parent, _ALL) for parent in node.parents])]


_ALL = slice(None)


class Entries:
    """The entries of the named tables, end to end, in the rows that agree with the `fixed` outcomes of some nodes."""

    def __init__(self, network: Network, names: Sequence[str], fixed: Mapping[str, int]) -> None:
        self.network, self.fixed = network, fixed
        self.nodes = [network.nodes[name] for name in names]
        tables = [cut(node, node.table, fixed) if fixed else node.table for node in self.nodes]
        self.values: Array = np.concatenate([np.empty(0), *tables], axis=None)
        self._starts = list(accumulate([table.size for table in tables], initial=0))
        widths = np.array([table.shape[-1] for table in tables], np.intp)
        self.widths: Indices = widths.repeat([table.size // table.shape[-1] for table in tables])
        """Of each row."""
        self.firsts: Indices = starts_of(self.widths)
        """Where each row begins."""

    @property
    def places(self) -> dict[str, slice]:
        """Where each table's entries lie."""
        return {node.name: slice(*self._starts[i : i + 2]) for i, node in enumerate(self.nodes)}

    def table_sums(self, numbers: Array) -> Array:
        """Adds up a number for each entry, table by table."""
        return np.add.reduceat(numbers, np.array(self._starts[:-1], np.intp))

    def spread(self, numbers: Array) -> Array:
        """Repeats a number for each table, once for each of its entries."""
        return numbers.repeat(np.diff(self._starts))

    def as_tables(self, numbers: Array) -> dict[str, Array]:
        """Lays k numbers for each entry out as k whole tables for each node, with zeros in the rows left out."""
        tables = {node.name: np.zeros((*node.table.shape, len(numbers))) for node in self.nodes}
        for node, place in zip(self.nodes, self.places.values(), strict=True):
            part = cut(node, tables[node.name], self.fixed)
            part[...] = numbers[:, place].T.reshape(part.shape)
        return {name: np.moveaxis(table, -1, 0) for name, table in tables.items()}

    def at(self, position: int) -> tuple[Node, int, int]:
        """The node, the row of its whole table, and the column of the entry at this position."""
        node, given, outcome = self.named(position)
        return node, self.network.row_of(node.name, given), node.outcomes.index(outcome)

    def named(self, position: int) -> tuple[Node, dict[str, str], str]:
        """The node, its parents' outcomes, and its own outcome for the entry at this position."""
        i = bisect_right(self._starts, position) - 1
        node, nodes, fixed = self.nodes[i], self.network.nodes, self.fixed
        rest, column = divmod(position - self._starts[i], len(node.outcomes))
        given = dict.fromkeys(node.parents, "")
        for parent in node.parents[::-1]:
            outcomes = nodes[parent].outcomes
            if parent in fixed:
                given[parent] = outcomes[fixed[parent]]
            else:
                given[parent] = outcomes[rest % len(outcomes)]
                rest //= len(outcomes)
        return node, given, node.outcomes[column]

    def slopes(self, gradients: Array) -> Array:
        """Turn derivatives by each entry alone into those with its row making up for it. The entries' axis is last.

        That is the entry's own derivative, less the mean of the others' in its row, weighted by their shares.
        """
        values, firsts = self.values, self.firsts
        # One entry of a row at most is large. It is left out of the sums, in which it would drown the others.
        (large,) = (values > 0.75).nonzero()
        rows = firsts.searchsorted(large, "right") - 1
        small = values.copy()
        small[large] = 0
        means = np.add.reduceat(small * gradients, firsts, axis=-1)
        own, rest = gradients[..., large], np.add.reduceat(small, firsts)[rows]
        others = means[..., rows] / np.where(rest, rest, 1)
        if not rest.all():
            equally = (np.add.reduceat(gradients, firsts, axis=-1)[..., rows] - own) / (self.widths[rows] - 1)
            others = np.where(rest, others, equally)
        means[..., rows] += values[large] * own
        slopes = means.repeat(self.widths, axis=-1)
        np.subtract(gradients, slopes, out=slopes)
        slopes /= np.subtract(1, small, out=small)
        slopes[..., large] = own - others
        return slopes

    def first_highest(self, scores: Array) -> Indices:
        """The position of the first highest score in each row."""
        (found,) = (scores == np.maximum.reduceat(scores, self.firsts).repeat(self.widths)).nonzero()
        return found[found.searchsorted(self.firsts)]

    def best_of_rows(self, scores: Array, limit: int) -> list[int]:
        """The position of the highest score in each row, for the `limit` rows in which that is highest and above 0."""
        # Single precision keeps rounding from choosing between the two entries of a row that mirror each other.
        scores = scores.astype(np.float32).astype(float)
        best = highest(np.maximum.reduceat(scores, self.firsts), limit)
        rows = zip(self.firsts[best].tolist(), self.widths[best].tolist(), strict=True)
        return [first + int(scores[first : first + width].argmax()) for first, width in rows]


def highest(scores: Array, limit: int) -> Indices:
    """The positions of the highest scores above zero, the highest first."""
    least = np.partition(scores, -limit)[-limit] if len(scores) > limit else 0
    (found,) = (scores >= least if least > 0 else scores > 0).nonzero()
    return found[np.argsort(-scores[found], kind="stable")[:limit]]
