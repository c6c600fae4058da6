"""Reads every variable's marginal from one pass down a contraction tree.

Each variable is read at the smallest place that holds it. The sums that remain are tiny, so they are all done
at once: one gather brings the entries of each outcome together, and one segmented sum adds them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from networks.core.inference.contraction import Contraction
from networks.core.inference.logarithms import LogContraction
from networks.core.inference.tree import Tree
from networks.core.node import Array


class Readout:
    """Where in a tree each of some variables is read."""

    def __init__(self, tree: Tree, variables: Sequence[int]) -> None:
        homes = _homes(tree)
        starts: dict[int, int] = {}
        columns, end = [], 0
        for v in variables:
            place, stride = homes[v]
            if place not in starts:
                starts[place], end = end, end + tree.place_entries[place]
            columns.append((starts[place], tree.place_entries[place] // tree.sizes[v], stride, tree.sizes[v]))
        self._places = starts
        self._route = tree.route(starts)

        by_variable = np.array(columns).T
        self._sizes = by_variable[3]
        self._firsts, outcome = _runs(self._sizes)
        by_outcome = by_variable.repeat(self._sizes, axis=1)
        by_outcome[0] += outcome * by_outcome[2]
        self._segments, rank = _runs(by_outcome[1])
        start, _, strides, size = by_outcome.repeat(by_outcome[1], axis=1)
        # An outcome's entries come in runs of `stride`, with the other outcomes' runs between them.
        self._gather = start + rank + rank // strides * strides * (size - 1)
        self.nbytes = self._gather.nbytes + self._segments.nbytes + 100 * len(self._route)

    def marginals(self, contraction: Contraction | LogContraction) -> Array:
        """The variables' marginals, end to end."""
        beliefs = contraction.beliefs(self._route, self._places)
        sums = np.add.reduceat(beliefs.take(self._gather), self._segments)
        return sums / np.add.reduceat(sums, self._firsts).repeat(self._sizes)


def _homes(tree: Tree) -> list[tuple[int, int]]:
    """The smallest place that holds each variable, and the variable's stride there. The root serves for size one."""
    homes = [(tree.root, 1)] * len(tree.sizes)
    for place in sorted(range(tree.root), key=tree.place_entries.__getitem__, reverse=True):
        stride = tree.place_entries[place]
        for v in tree.variables[place]:
            stride //= tree.sizes[v]
            homes[v] = place, stride
    return homes


def _runs(lengths: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For runs laid end to end: where each starts, and each element's rank in its run."""
    starts = lengths.cumsum() - lengths
    return starts, np.arange(lengths.sum()) - starts.repeat(lengths)
