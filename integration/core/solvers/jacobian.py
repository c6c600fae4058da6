"""The Jacobian for Gauss-Newton steps: how each constrained cell moves with the tables and the likelihoods.

The derivative of Q(y given z) by the logarithm of a factor's entry e is (Q(e, y, z) - Q(y given z) Q(e, z)) / Q(z).
So it takes one pass over the tree for each cell, and the passes run as one batch.
"""

from collections.abc import Sequence
from itertools import combinations
from math import prod

import numpy as np
from propcache import cached_property

from integration.core.solvers.product import Scope, ancestors_of, batches, tree_over
from integration.core.solvers.segments import Segments
from integration.core.solvers.tables import Tables
from networks.core.indexed_constraint import TINY, IndexedConstraint, normalised
from networks.core.inference import Contraction
from networks.core.node import Array

FINISHING = "Finishing tables"

MOST_ENTRIES = 50_000_000
MOST_CELLS = 2_000
CHEAP_ENTRIES = 1_200_000


class Jacobian:
    """The unknowns are the logarithms of the tables' entries, and then of the added nodes' likelihoods."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.cells = len(tables.projection.logs)
        self.can_move = np.append((tables.source > 0) & (tables.source < 1), np.ones(tables.node_cells, bool))
        self.is_cheap = self.cells * tables.product.tree.entries <= CHEAP_ENTRIES
        """Whether the whole batch takes little longer than a single pass."""

    def is_affordable(self, work: float) -> bool:
        """Whether it fits in memory, and its passes over the trees make at most `work` numbers."""
        if self.cells > MOST_CELLS or self.cells * np.count_nonzero(self.can_move) > MOST_ENTRIES:
            return False
        return self.is_cheap or sum(batch.together.shape[1] * batch.tree.entries for batch in self._batches) <= work

    def linearise(self, masses: Sequence[Array], stiffness: Array | None = None) -> Array:
        """Given the cells' probabilities, the matrix that says how `step` moves each cell within its row.

        `stiffness` multiplies the metric, with a factor for each unknown.
        """
        for batch in self._batches:
            batch.fill()
            if stiffness is not None:
                batch.scale *= (factors := np.sqrt(stiffness[batch.unknowns]))
                batch.together /= factors[:, None]
        products = np.empty((self.cells, self.cells))
        for batch in self._batches:
            products[batch.cells, batch.cells] = batch.together.T @ batch.together
        for a, b in combinations(self._batches, 2):
            in_a, in_b = b.is_here[a.unknowns], a.is_here[b.unknowns]
            products[a.cells, b.cells] = a.together[in_a].T @ b.together[in_b]
            products[b.cells, a.cells] = products[a.cells, b.cells].T
        # From Q(e, y, z) to the derivative, on the small side: the large matrices need not be touched again.
        reach = np.concatenate([mass.sum(axis=1) for mass in masses]) + TINY
        rows = Segments([len(row) for mass in masses for row in mass])
        shares = np.concatenate([normalised(mass) for mass in masses], axis=None)
        self._rows, self._shares, self._reach = rows, shares, reach.repeat(rows.lengths)
        for _ in range(2):  # down the rows, and then down the columns
            products = ((products - shares[:, None] * rows.sums(products)) / self._reach[:, None]).T
        return products

    def step(self, weights: Array) -> Array:
        """The cells' gradients in the Fisher metric, weighted and added: for each entry, and each likelihood."""
        step, weights = np.zeros(len(self.can_move)), weights / self._reach
        weights -= self._rows.sums(self._shares * weights)
        for batch in self._batches:
            step[batch.unknowns] += batch.together @ weights[batch.cells] / batch.scale
        return step

    def metric(self) -> Array:
        """The diagonal of the Fisher metric, which is infinite for an unknown that cannot move."""
        metric = np.full(len(self.can_move), np.inf)
        for batch in self._batches:
            metric[batch.unknowns] = batch.scale**2
        return metric

    def effect(self, step: Array) -> Array:
        """How a small step of the unknowns moves each cell within its row."""
        moves = np.concatenate([step[batch.unknowns] * batch.scale @ batch.together for batch in self._batches])
        return (moves - self._shares * self._rows.sums(moves)) / self._reach

    @cached_property
    def _batches(self) -> list["_Batch"]:
        """One on the fit's own tree where that is cheap, or else one for each constraint on a smaller tree."""
        tables, projection = self.tables, self.tables.projection
        if self.is_cheap:
            findings = [np.ones((self.cells + 1, len(constraint.cell_of))) for constraint in projection.constraints]
            for finding, constraint, part in zip(findings, projection.constraints, projection.parts, strict=True):
                finding[part] = constraint.members()
            return [_Batch(self, slice(0, self.cells), tables.product.scopes, findings)]
        return list(map(self._batch_for, projection.constraints, projection.parts))

    def _batch_for(self, constraint: IndexedConstraint, cells: slice) -> "_Batch":
        """Most cells are a finding for each of their variables, and then no factor need join those."""
        tables, members = self.tables, np.vstack([constraint.members(), np.ones(len(constraint.cell_of))])
        shaped, axes = members.reshape(-1, *tables.network.sizes(constraint.scope)), range(1, len(constraint.scope) + 1)
        scopes: list[Scope] = list(zip(constraint.scope))
        findings = [shaped.max(axis=tuple(other for other in axes if other != axis)) for axis in axes]
        if np.any(prod(finding.sum(axis=1) for finding in findings) != members.sum(axis=1)):
            scopes, findings = [constraint.scope], [members]
        in_nodes = tables.product.scopes[: tables.node_count]
        return _Batch(self, cells, [*in_nodes, *scopes], [*[np.ones((1, 1))] * len(in_nodes), *findings])


class _Batch:
    """Some cells, as findings over `scopes`, of which the first are the added nodes'. One more member has none."""

    def __init__(self, jacobian: Jacobian, cells: slice, scopes: Sequence[Scope], findings: list[Array]) -> None:
        tables = self.tables = jacobian.tables
        self.cells, self.findings = cells, findings
        self.nodes = ancestors_of(tables.network, scopes)
        self.tree = tree_over(self.nodes, scopes)
        places = {node.name: place for place, node in enumerate(self.nodes, len(scopes))}
        has_table = np.array([node.name in places for node in tables.nodes])
        self.places = [places[node.name] for node in tables.nodes if node.name in places]
        self.by_table = Segments(tables.tables.lengths[has_table])
        self.entries = has_table.repeat(tables.tables.lengths).nonzero()[0]
        self.movable = jacobian.can_move[self.entries].nonzero()[0]
        row_of = np.searchsorted(tables.rows.starts, self.entries[self.movable], side="right")
        self.rows = Segments(np.unique_counts(row_of).counts)
        self.unknowns = np.append(self.entries[self.movable], np.arange(len(tables.entries), len(jacobian.can_move)))
        """The ones on this batch's tree. No other moves its cells."""
        self.is_here = np.zeros_like(jacobian.can_move)
        self.is_here[self.unknowns] = True
        self.together = np.empty((len(self.unknowns), cells.stop - cells.start))
        """The probability of each unknown's event together with each cell, over `scale`."""
        self.scale = np.empty(len(self.unknowns))
        """Its square is the diagonal of the Fisher metric."""

    def fill(self) -> None:
        tables, product = self.tables, self.tables.product
        in_nodes = tables.projection.constraints[: tables.node_count]
        weights = [factor.ravel() for factor in product.contraction.factors[: len(in_nodes)]]
        current = [product.contraction.factors[product.places[node.name]] for node in self.nodes]
        for piece in batches(self.tree, self.cells.stop - self.cells.start):
            tables.tracker.tick(FINISHING)
            members = [*range(piece.start, piece.stop), -1]
            factors = [finding[members] if len(finding) > 1 else finding for finding in self.findings]
            factors[: len(in_nodes)] = map(np.multiply, factors, weights)
            shaped = [
                f.reshape(shape if len(f) == 1 else (-1, *shape))
                for f, shape in zip(factors, self.tree.shapes, strict=False)
            ]
            contraction = Contraction(self.tree, [*shaped, *current])
            if count := len(self.movable):
                self.together[:count, piece], self.scale[:count] = self._entries(contraction.gradients(self.places))
            if in_nodes:
                self.together[count:, piece], self.scale[count:] = _cells(contraction, in_nodes)

    def _entries(self, gradients: Array) -> tuple[Array, Array]:
        entries = self.tables.entries[self.entries]
        totals = self.by_table.sums(entries * gradients[:, -1])[self.movable] + TINY
        entries, gradients = entries[self.movable], gradients[self.movable]
        row_sums = self.rows.sums(gradients * entries[:, None])
        # An added node may make an entry far likelier than its table says, and moving it must not look cheap then.
        scale = np.sqrt(entries * (gradients[:, -1] + row_sums[:, -1]) / (2 * totals) + TINY)
        gradients -= row_sums  # Rows go on summing to one.
        gradients *= (entries / totals / scale)[:, None]
        return gradients[:, :-1], scale


def _cells(contraction: Contraction, in_nodes: Sequence[IndexedConstraint]) -> tuple[Array, Array]:
    totals = contraction.log_total()
    given = np.hstack(
        [contraction.marginal(i).reshape(len(totals), -1) @ t.members().T for i, t in enumerate(in_nodes)]
    )
    scale = np.sqrt(given[-1] + TINY)
    return (given * np.exp(totals - totals[-1])[:, None] / scale)[:-1].T, scale
