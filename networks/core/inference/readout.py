"""Reads every variable's marginal from one pass down a contraction tree.

Each variable is read at the smallest place that holds it. The sums that remain are tiny, so they are all done
at once: one gather brings the entries of each outcome together, and one segmented sum adds them.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from networks.core.inference.contraction import Contraction
from networks.core.inference.flat import ranks_in, starts_of
from networks.core.inference.tree import Tree
from networks.core.node import Array, Indices


class Readout:
    """Where in a tree each of some variables is read. The beliefs at the places `also` are read too, and come first."""

    def __init__(self, tree: Tree, variables: Sequence[int], also: Sequence[int]) -> None:
        homes = _homes(tree)
        *firsts, end = accumulate(map(tree.place_entries.__getitem__, also), initial=0)
        starts, columns = dict(zip(also, firsts, strict=True)), []
        for v in variables:
            place, stride = homes[v]
            if place not in starts:
                starts[place], end = end, end + tree.place_entries[place]
            columns.append((starts[place], tree.place_entries[place] // tree.sizes[v], stride, tree.sizes[v]))
        self._places = starts
        self._route = tree.route(starts)
        self._gather, self._segments = _by_outcome(columns)
        self.nbytes = self._gather.nbytes + self._segments.nbytes + 100 * len(self._route)

    def beliefs(self, contraction: Contraction) -> Array:
        """The joint distributions at the places that are read, flat and end to end, each up to a scale."""
        return contraction.beliefs(self._route, self._places)

    def sums(self, beliefs: Array) -> Array:
        """The variables' marginals, end to end, each up to a scale."""
        return np.add.reduceat(beliefs.take(self._gather), self._segments)


def _homes(tree: Tree) -> list[tuple[int, int]]:
    """The smallest place that holds each variable, and the variable's stride there. The root serves for size one."""
    homes = [(tree.root, 1)] * len(tree.sizes)
    for place in sorted(range(tree.root), key=tree.place_entries.__getitem__, reverse=True):
        stride = tree.place_entries[place]
        for v in tree.variables[place]:
            stride //= tree.sizes[v]
            homes[v] = place, stride
    return homes


def _by_outcome(columns: list[tuple[int, int, int, int]]) -> tuple[Indices, Indices]:
    """The positions of the entries, outcome by outcome, and where among them each outcome's start.

    Each variable has the start of its place, the number of entries that an outcome has there, its stride and its size.
    """
    by_variable = np.array(columns, np.intp).reshape(-1, 4).T
    by_outcome = by_variable.repeat(by_variable[3], axis=1)
    by_outcome[0] += ranks_in(by_variable[3]) * by_outcome[2]
    rank = ranks_in(by_outcome[1])
    start, _, strides, size = by_outcome.repeat(by_outcome[1], axis=1)
    # An outcome's entries come in runs of `stride`, with the other outcomes' runs between them.
    return start + rank + rank // strides * strides * (size - 1), starts_of(by_outcome[1])
