"""The derivatives of many cells' probabilities by the tables' entries, from one batched pass down a tree.

Where the joint of all the constrained nodes is small, the fit's own tree serves for all cells at once. Otherwise each
constraint has a tree of its own, over only the nodes that can move it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from propcache import cached_property

from integration.core.solvers.product import DenseProduct, ancestors_of, batches, tree_over
from integration.core.solvers.segments import slices_of
from integration.core.solvers.tables import Tables
from networks.core.indexed_constraint import TINY, IndexedConstraint
from networks.core.inference import PassDown, Passes, Tree
from networks.core.inference.flat import joined
from networks.core.node import Array, Indices

Piece = tuple[slice, Array, Array]
"""Some of a batch's cells. A column for each has its derivatives by the batch's entries, and another its probability
together with each cell of the added nodes. Both are as shares of the total."""


class CellBatch(ABC):
    tree: Tree
    count: int
    """Of its cells."""
    entries: Indices | slice
    """Those of the free entries that can move them."""

    @abstractmethod
    def pieces(self) -> Iterator[Piece]:
        """As the tables now are. The caller may overwrite each piece."""

    def release(self) -> None:  # noqa: B027
        """Free the memory that the next pass would have used again."""


class AllCells(CellBatch):
    """Cells as events of the fit's own joint."""

    def __init__(self, tables: Tables, product: DenseProduct, cells: Indices) -> None:
        self.tree, self.count, self.entries = product.tree, len(cells), slice(len(tables.entries))
        self._product, self._down, projection = product, product.passes.pass_down(len(cells)), tables.projection
        self._positions = product.passes.positions[tables.free.positions]
        numbers = np.full(len(projection.logs), -1.0)
        numbers[cells] = np.arange(len(cells))
        parts = zip(projection.constraints, projection.parts, product.indices, strict=True)
        columns = np.array([constraint.spread(numbers[part], -1)[indices] for constraint, part, indices in parts], int)
        # Each combination lies in at most one cell of each constraint, and only those weights are ever written.
        self._marked = (columns >= 0).nonzero()[1]
        self._places = product.possible[self._marked], columns[columns >= 0]
        self._in_nodes = np.zeros((tables.node_cells, len(product.passes.joint)))
        for i, part in enumerate(projection.parts[: tables.node_count]):
            self._in_nodes[part, product.possible] = projection.constraints[i].members()[:, product.indices[i]]

    def pieces(self) -> Iterator[Piece]:
        weights = self._down.weights
        weights[self._places] = self._product.weights()[self._marked]
        derivatives = self._down.run().take(self._positions, axis=0)
        yield slice(0, self.count), derivatives, self._in_nodes * self._product.passes.joint @ weights


class OwnCells(CellBatch):
    """Some cells of one constraint, on a tree that is rooted at its scope, with the added nodes' likelihoods."""

    def __init__(self, tables: Tables, constraint: IndexedConstraint, cells: Indices) -> None:
        self._tables, self.count, self._events = tables, len(cells), constraint.members()[cells].T
        scopes = [constraint.scope, *tables.product.scopes[: tables.node_count]]
        self._nodes = ancestors_of(tables.network, scopes)
        self.tree = tree_over(self._nodes, scopes, rooted=True)
        places = {node.name: place for place, node in enumerate(self._nodes, len(scopes))}
        self._downs: dict[int, PassDown] = {}
        self._changing = [places[node.name] for node in tables.nodes if node.name in places]
        free, is_held = tables.free, np.array([node.name in places for node in tables.nodes])
        (self.entries,) = is_held[free.table_of].nonzero()
        skipped = (free.tables.lengths * ~is_held).cumsum()
        self._positions = (free.positions - skipped[free.table_of])[self.entries]
        """Of those entries, among all the entries of the tables that can move the cells."""
        self._held_entries = len(free.all) - skipped[-1]

    def pieces(self) -> Iterator[Piece]:
        tables, passes = self._tables, self._passes
        in_nodes = tables.projection.constraints[: tables.node_count]
        weights = [np.exp(logs - logs.max()) for logs in tables.projection.likelihoods()[: len(in_nodes)]]
        of_entries, of_weights = passes.positions[self._positions], passes.positions[self._held_entries :]
        passes.entries[of_entries], passes.entries[of_weights] = tables.entries[self.entries], joined(weights)
        passes.pass_up()
        total = passes.joint.sum() + TINY
        members = [constraint.members() * weight for constraint, weight in zip(in_nodes, weights, strict=True)]
        for piece in batches(self.tree, self.count):
            if (width := piece.stop - piece.start) not in self._downs:
                self._downs[width] = passes.pass_down(width)
            np.divide(self._events[:, piece], total, out=self._downs[width].weights)
            derivatives = self._downs[width].run()
            parts = zip(members, slices_of(map(len, weights)), strict=True)
            together = [each @ derivatives.take(of_weights[part], axis=0) for each, part in parts]
            yield piece, derivatives.take(of_entries, axis=0), np.concatenate([derivatives[:0], *together])

    def release(self) -> None:
        del self._passes
        self._downs.clear()

    @cached_property
    def _passes(self) -> Passes:
        likelihoods = range(1, self._tables.node_count + 1)
        factors = [*(np.ones(self.tree.shapes[place]) for place in likelihoods), *(node.table for node in self._nodes)]
        return Passes(self.tree, factors, [*self._changing, *likelihoods])
