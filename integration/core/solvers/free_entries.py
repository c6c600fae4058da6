"""Finds the entries of tables that a fit can move. In many real networks, most cannot.

A zero stays zero, so an entry is also fixed if it is the only one in its row that is not zero. And nothing depends
on a row that cannot occur.
"""

from collections.abc import Callable, Sequence

import numpy as np

from integration.core.solvers.segments import Segments
from networks.core.node import Array, Node


class FreeEntries:
    """The free entries of the nodes' tables, row by row, with the rows that have fewest first.

    `derivatives` gives those of the total probability by all the entries, which say which rows can occur.
    """

    def __init__(self, nodes: Sequence[Node], derivatives: Callable[[], Array]) -> None:
        self.tables = Segments([node.table.size for node in nodes])
        self.all = np.concatenate([node.table for node in nodes], axis=None)
        """All the entries, end to end."""
        widths = np.array([node.table.shape[-1] for node in nodes])
        rows = Segments(widths.repeat(self.tables.lengths // widths))
        if not (is_possible := self.all > 0).all():
            is_possible &= rows.sums(derivatives()) > 0
        counts = np.add.reduceat(is_possible, rows.starts, dtype=np.intp)
        row_lengths = counts[rows.of] * is_possible
        (free,) = (row_lengths > 1).nonzero()
        self.positions = free[row_lengths[free].argsort(kind="stable")]
        """Among `all`."""
        self.table_of = self.tables.of[self.positions]
        self.rows = Segments(np.sort(counts[counts > 1]))
