"""Every variable's marginal from one pass down a tree.

Each variable is read at the smallest place that holds it. The sums that remain are tiny, so they are all done
at once: one gather brings the entries of each outcome together, and one segmented sum adds them.
"""

from collections.abc import Sequence

import numpy as np

from networks.core.inference.contraction import Contraction
from networks.core.inference.tree import Tree
from networks.core.node import Array


class Readout:
    def __init__(self, tree: Tree, variables: Sequence[int]) -> None:
        entries = tree.place_entries
        homes = [(tree.root, 1)] * len(tree.sizes)
        # The smallest place comes last, and steps after leaves of their size: they lie nearer the root.
        for place in sorted(range(tree.root), key=entries.__getitem__, reverse=True):
            stride = entries[place]
            for v in tree.variables[place]:
                stride //= tree.sizes[v]
                homes[v] = place, stride
        starts: dict[int, int] = {}
        end = 0
        for v in variables:
            if (place := homes[v][0]) not in starts:
                starts[place], end = end, end + entries[place]
        self._places = list(starts)
        self._route = _route(tree, self._places)
        self._passed = set(self._route).difference(starts)

        columns = [(starts[homes[v][0]], entries[homes[v][0]], homes[v][1], tree.sizes[v]) for v in variables]
        start, count, stride, self._sizes = np.array(columns, np.intp).reshape(-1, 4).T
        self._firsts = self._sizes.cumsum() - self._sizes
        # From here on there is one value for each outcome, and then one for each entry to be gathered.
        start, count, stride, size, first = np.repeat(
            [start, count // self._sizes, stride, self._sizes, self._firsts], self._sizes, axis=1
        )
        start += (np.arange(len(first)) - first) * stride
        self._segments = count.cumsum() - count
        rank = np.arange(count.sum()) - self._segments.repeat(count)
        self._gather = start.repeat(count) + rank + rank // stride.repeat(count) * (stride * (size - 1)).repeat(count)

    def marginals(self, contraction: Contraction) -> Array:
        """The variables' marginals, end to end."""
        beliefs = contraction.beliefs(self._route, self._places, self._passed)
        sums = np.add.reduceat(beliefs.take(self._gather), self._segments)
        return sums / np.add.reduceat(sums, self._firsts).repeat(self._sizes)


def _route(tree: Tree, places: list[int]) -> list[int]:
    """The places and the steps between them and the root, downwards, with the operands of a step side by side."""
    needed = {tree.root}
    for place in places:
        while place not in needed:
            needed.add(place)
            place = tree.above[place]
    route = [tree.root]
    for step in route:
        for operand in tree.operands.get(step, ()):
            if operand in needed:
                route.append(operand)
    return route[1:]
