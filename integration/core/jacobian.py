"""How every cell's probability moves with the tables' entries and the added nodes' likelihoods.

The derivative of Q(y given z) by the logarithm of a factor's entry e is (Q(e, y, z) - Q(y given z) Q(e, z)) / Q(z).
So it takes one pass over the tree for each cell, and the passes run as one batch.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from integration.core.eipfp import Tables
from integration.core.product import Scope, ancestors_of, batches, tree_over
from integration.core.progress import Watch
from integration.core.runs import Runs
from networks.core.inference import Contraction
from networks.core.node import Array
from networks.core.targets import TINY, Target, normalised

FINISHING = "Finishing tables"

MOST_ENTRIES = 50_000_000
MOST_CELLS = 2_000
CHEAP_ENTRIES = 1_200_000


class Jacobian:
    """The unknowns are the logarithms of the tables' entries, and then of the carried targets' cells."""

    def __init__(self, tables: Tables, watch: Watch) -> None:
        self.tables, self.watch = tables, watch
        self.cells = len(tables.projection.logs)
        carried_cells = tables.projection.parts[tables.carried].start
        self.can_move = np.append((tables.source > 0) & (tables.source < 1), np.ones(carried_cells, bool))
        self.is_cheap = self.cells * tables.product.tree.entries <= CHEAP_ENTRIES
        """Whether the whole batch takes little longer than a single pass."""

    def is_affordable(self, work: float) -> bool:
        """Whether it fits in memory, and its passes over the trees make at most `work` numbers."""
        if self.cells > MOST_CELLS or self.cells * np.count_nonzero(self.can_move) > MOST_ENTRIES:
            return False
        return self.is_cheap or sum(batch.together.shape[1] * batch.tree.entries for batch in self._batches) <= work

    def linearise(self, masses: Sequence[Array]) -> Array:
        """Given the cells' probabilities, the matrix that says how `step` moves each cell within its row."""
        for batch in self._batches:
            batch.fill()
        products = np.empty((self.cells, self.cells))
        for batch in self._batches:
            products[batch.cells, batch.cells] = batch.together.T @ batch.together
        for a, b in combinations(self._batches, 2):
            in_a, in_b = b.is_here[a.unknowns], a.is_here[b.unknowns]
            products[a.cells, b.cells] = a.together[in_a].T @ b.together[in_b]
            products[b.cells, a.cells] = products[a.cells, b.cells].T
        # From Q(e, y, z) to the derivative, on the small side: the large matrices need not be touched again.
        reach = np.concatenate([mass.sum(axis=1) for mass in masses]) + TINY
        rows = Runs([len(row) for mass in masses for row in mass])
        shares = np.concatenate([normalised(mass) for mass in masses], axis=None)
        self._rows, self._shares, self._reach = rows, shares, reach.repeat(rows.lengths)
        for _ in range(2):  # down the rows, and then down the columns
            products = ((products - shares[:, None] * rows.sums(products)) / self._reach[:, None]).T
        return products

    def step(self, weights: Array) -> Array:
        """The cells' gradients in the Fisher metric, weighted and added: for each entry, and each carried cell."""
        step, weights = np.zeros(len(self.can_move)), weights / self._reach
        weights -= self._rows.sums(self._shares * weights)
        for batch in self._batches:
            step[batch.unknowns] += batch.together @ weights[batch.cells] / batch.scale
        return step

    @cached_property
    def _batches(self) -> list["_Batch"]:
        """One on the fit's own tree where that is cheap, or else one for each target on a smaller tree."""
        tables, projection = self.tables, self.tables.projection
        if self.is_cheap:
            findings = [np.ones((self.cells + 1, len(target.cell_of))) for target in projection.targets]
            for finding, target, part in zip(findings, projection.targets, projection.parts, strict=True):
                finding[part] = target.members()
            return [_Batch(self, slice(0, self.cells), tables.product.scopes, findings)]
        carried = tables.product.scopes[: tables.carried]
        return [
            _Batch(
                self, part, [*carried, *zip(target.scope)], [*[np.ones((1, 1))] * len(carried), *self._findings(target)]
            )
            for target, part in zip(projection.targets, projection.parts, strict=True)
        ]

    def _findings(self, target: Target) -> list[Array]:
        """A cell is a finding for each of its variables, so no factor need join them."""
        members = np.vstack([target.members(), np.ones(len(target.cell_of))])
        members = members.reshape(-1, *self.tables.network.sizes(target.scope))
        axes = set(range(1, members.ndim))
        return [members.max(axis=tuple(axes - {axis})) for axis in sorted(axes)]


class _Batch:
    """Some cells, as findings over `scopes`, of which the first are the carried targets'. One more member has none."""

    def __init__(self, jacobian: Jacobian, cells: slice, scopes: Sequence[Scope], findings: list[Array]) -> None:
        tables = self.tables = jacobian.tables
        self.watch, self.cells, self.findings = jacobian.watch, cells, findings
        self.nodes = ancestors_of(tables.network, scopes)
        self.tree = tree_over(self.nodes, scopes)
        places = {node.name: place for place, node in enumerate(self.nodes, len(scopes))}
        has_table = np.array([node.name in places for node in tables.nodes])
        self.places = [places[node.name] for node in tables.nodes if node.name in places]
        self.runs = Runs(tables.tables.lengths[has_table])
        self.entries = has_table.repeat(tables.tables.lengths).nonzero()[0]
        self.movable = jacobian.can_move[self.entries].nonzero()[0]
        row_of = np.searchsorted(tables.rows.starts, self.entries[self.movable], side="right")
        self.rows = Runs(np.unique_counts(row_of).counts)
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
        carried = tables.projection.targets[: tables.carried]
        weights = [factor.ravel() for factor in product.contraction.factors[: len(carried)]]
        current = [product.contraction.factors[product.places[node.name]] for node in self.nodes]
        for piece in batches(self.tree, self.cells.stop - self.cells.start):
            self.watch.tick(FINISHING)
            members = [*range(piece.start, piece.stop), -1]
            factors = [finding[members] if len(finding) > 1 else finding for finding in self.findings]
            factors[: len(carried)] = map(np.multiply, factors, weights)
            shaped = [
                f.reshape(shape if len(f) == 1 else (-1, *shape))
                for f, shape in zip(factors, self.tree.shapes, strict=False)
            ]
            contraction = Contraction(self.tree, [*shaped, *current])
            if count := len(self.movable):
                self.together[:count, piece], self.scale[:count] = self._entries(contraction.gradients(self.places))
            if carried:
                self.together[count:, piece], self.scale[count:] = _cells(contraction, carried)

    def _entries(self, gradients: Array) -> tuple[Array, Array]:
        entries = self.tables.entries[self.entries]
        totals = self.runs.sums(entries * gradients[:, -1])[self.movable] + TINY
        entries, gradients = entries[self.movable], gradients[self.movable]
        row_sums = self.rows.sums(gradients * entries[:, None])
        # An added node may make an entry far likelier than its table says, and moving it must not look cheap then.
        scale = np.sqrt(entries * (gradients[:, -1] + row_sums[:, -1]) / (2 * totals) + TINY)
        gradients -= row_sums  # Rows go on summing to one.
        gradients *= (entries / totals / scale)[:, None]
        return gradients[:, :-1], scale


def _cells(contraction: Contraction, carried: Sequence[Target]) -> tuple[Array, Array]:
    totals = contraction.log_total()
    given = np.hstack([contraction.marginal(i).reshape(len(totals), -1) @ t.members().T for i, t in enumerate(carried)])
    scale = np.sqrt(given[-1] + TINY)
    return (given * np.exp(totals - totals[-1])[:, None] / scale)[:-1].T, scale
