"""The Jacobian for Gauss-Newton steps: how each constrained cell moves with the tables and the likelihoods.

The derivative of Q(y given z) by the logarithm of a factor's entry e is (Q(e, y, z) - Q(y given z) Q(e, z)) / Q(z).
So it takes one pass over the tree for each cell, and the passes run in batches.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from propcache import cached_property

from groundwork.errors import TooLarge
from integration.core.solvers.cell_batches import AllCells, CellBatch, OwnCells
from integration.core.solvers.product import DenseProduct, ancestors_of
from integration.core.solvers.segments import slices_of
from integration.core.solvers.tables import Tables
from networks.core.indexed_constraint import TINY, IndexedConstraint
from networks.core.node import Array, Indices

FINISHING = "Finishing tables"

MOST_ENTRIES = 50_000_000
MOST_CELLS = 2_000
CHEAP_ENTRIES = 1_200_000
KEPT_ENTRIES = 10_000_000
"""If the passes for one step make more numbers than this, their memory is freed after each batch."""


class Jacobian:
    """The unknowns are the logarithms of the tables' free entries, and then of the added nodes' likelihoods."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.cells, self.unknowns = len(tables.projection.logs), len(tables.entries) + tables.node_cells
        self.is_cheap = self.cells * tables.product.tree.entries <= CHEAP_ENTRIES
        """Whether a batch of all cells on the fit's own tree takes little longer than a single pass."""

    def is_affordable(self, work: float) -> bool:
        """Whether it fits in memory, and its passes over the trees make at most `work` numbers."""
        if self.cells > MOST_CELLS:
            return False
        if self.is_cheap:
            return True
        with suppress(TooLarge):
            return self._least_work() <= work and self.cells * self.unknowns <= MOST_ENTRIES and self._work <= work
        return False

    def linearise(self, masses: Array, stiffness: Array | None = None) -> Array:
        """Given the cells' probabilities, the matrix that says how `step` moves each cell within its row.

        `stiffness` multiplies the metric, with a factor for each unknown.
        """
        tables = self.tables
        count, probabilities = len(tables.entries), tables.probabilities().copy()
        # An added node may make an entry far likelier than its table says, and moving it must not look cheap then.
        probabilities[:count] += tables.entries * tables.rows.sums(probabilities[:count])
        probabilities[:count] /= 2
        self._metric = probabilities if stiffness is None else probabilities * stiffness
        self._scale = np.sqrt(self._metric + TINY)
        together = self._fill()
        # From Q(e, y, z) to the derivative, on the small side: the large matrix need not be touched again.
        products = np.zeros((self.cells, self.cells))
        products[self._possible[:, None], self._possible] = together.T @ together
        rows = tables.projection.rows
        self._reach = rows.sums(masses) + TINY
        self._shares = masses / self._reach
        for _ in range(2):  # down the rows, and then down the columns
            products = ((products - self._shares[:, None] * rows.sums(products)) / self._reach[:, None]).T
        return products

    def step(self, weights: Array) -> Array:
        """The cells' gradients in the Fisher metric, weighted and added: for each entry, and each likelihood."""
        weights = weights / self._reach
        weights -= self.tables.projection.rows.sums(self._shares * weights)
        return self._together @ weights[self._possible] / self._scale

    def metric(self) -> Array:
        """The diagonal of the Fisher metric, which is infinite for an unknown that cannot move."""
        return np.where(self._metric > 0, self._metric + TINY, np.inf)

    def effect(self, step: Array) -> Array:
        """How a small step of the unknowns moves each cell within its row."""
        moves = np.zeros(self.cells)
        moves[self._possible] = step * self._scale @ self._together
        return (moves - self._shares * self.tables.projection.rows.sums(moves)) / self._reach

    def _fill(self) -> Array:
        tables, together, start = self.tables, self._together, 0
        count = len(tables.entries)
        factors = tables.entries / self._scale[:count]
        for batch, blocks in zip(self._batches, self._blocks, strict=True):
            columns, start = together[:, start : start + batch.count], start + batch.count
            entries = tables.entries[batch.entries]
            for piece, derivatives, in_nodes in batch.pieces():
                tables.tracker.tick(FINISHING)
                for length, block in blocks:  # Rows go on summing to one, so each one's mean derivative has no effect.
                    rows = derivatives[block].reshape(-1, length, derivatives.shape[1])
                    rows -= entries[block].reshape(-1, 1, length) @ rows
                derivatives *= factors[batch.entries, None]
                columns[batch.entries, piece] = derivatives
                columns[count:, piece] = in_nodes / self._scale[count:, None]
            if self._work > KEPT_ENTRIES:
                batch.release()
        return together

    @cached_property
    def _together(self) -> Array:
        """The probability of each unknown's event together with each possible cell, over the root of the metric."""
        return np.zeros((self.unknowns, len(self._possible)))

    @cached_property
    def _possible(self) -> Indices:
        """The cells that can occur. Nothing moves the others."""
        return self.tables.projection.masses().nonzero()[0]

    @cached_property
    def _batches(self) -> list[CellBatch]:
        tables = self.tables
        if self.is_cheap and isinstance(tables.product, DenseProduct):
            return [AllCells(tables, tables.product, self._possible)]
        return [OwnCells(tables, constraint, cells) for constraint, cells in self._by_constraint()]

    def _by_constraint(self) -> Iterator[tuple[IndexedConstraint, Indices]]:
        projection, possible = self.tables.projection, self._possible
        for constraint, part in zip(projection.constraints, projection.parts, strict=True):
            if len(cells := possible[(possible >= part.start) & (possible < part.stop)]):
                yield constraint, cells - part.start

    @cached_property
    def _blocks(self) -> list[list[tuple[int, slice]]]:
        """For each batch, each length that its rows have, and where the entries of those rows lie."""
        rows = self.tables.rows
        counts = [np.bincount(rows.lengths[rows.of[batch.entries]]) for batch in self._batches]
        return [
            list(zip(each.nonzero()[0].tolist(), slices_of(each[each > 0].tolist()), strict=True)) for each in counts
        ]

    @cached_property
    def _work(self) -> int:
        return sum(batch.count * batch.tree.entries for batch in self._batches)

    def _least_work(self) -> int:
        """What `_work` is at least, known without planning: a tree holds each of its tables twice."""
        tables = self.tables
        in_nodes = tables.product.scopes[: tables.node_count]
        return sum(
            2
            * len(cells)
            * sum(node.table.size for node in ancestors_of(tables.network, [constraint.scope, *in_nodes]))
            for constraint, cells in self._by_constraint()
        )
