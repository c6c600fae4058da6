"""How every cell's probability moves with the tables' entries and the added nodes' likelihoods.

The derivative of Q(y given z) by the logarithm of a factor's entry e is Q(y given z) (Q(e given y, z) - Q(e given z)).
So it takes one pass over the tree for each cell, and the passes run as one batch.
"""

from collections.abc import Sequence

import numpy as np

from integration.core.product import CHEAP, Scope, ancestors_of, batches, tree_over
from integration.core.progress import Watch
from integration.core.runs import Runs
from integration.core.tables import Tables
from networks.core.inference import Contraction
from networks.core.node import Array, Node
from networks.core.targets import TINY, Target, normalised

FINISHING = "Finishing tables"

MOST_ENTRIES = 50_000_000
MOST_CELLS = 2_000


class Jacobian:
    """The unknowns are the logarithms of the tables' entries, and then of the carried targets' cells."""

    def __init__(self, tables: Tables, watch: Watch) -> None:
        self.tables, self.watch = tables, watch
        self.targets = tables.projection.targets
        self.carried_cells = tables.projection.parts[tables.carried].start
        self.cells = len(tables.projection.logs)

    def is_small(self) -> bool:
        return self.cells <= MOST_CELLS and self.cells * len(self.tables.entries) <= MOST_ENTRIES

    def is_cheap(self) -> bool:
        """Whether the whole batch takes little longer than a single pass."""
        return self.cells * self.tables.product.tree.multiplications <= CHEAP

    def at(self, masses: Sequence[Array]) -> tuple[Array, Array]:
        """Given the cells' probabilities: the derivatives (unknowns, cells) over `scale`, and `scale`.

        The square of `scale` is the diagonal of the Fisher metric.
        """
        tables, count = self.tables, len(self.tables.entries)
        given = np.zeros((count + self.carried_cells, self.cells))
        overall = np.zeros(len(given))
        if self.is_cheap():
            self._fill(given, overall, *self._together())
        else:
            for target, part in zip(self.targets, tables.projection.parts, strict=True):
                self._fill(given[:, part], overall, *self._alone(target))
        for mass, part in zip(masses, tables.projection.parts, strict=True):
            rows, shares = given[:, part].reshape(-1, *mass.shape), normalised(mass)
            rows -= np.einsum("urc,rc->ur", rows, shares)[..., None]
        given *= np.concatenate([normalised(mass) for mass in masses], axis=None)
        given[:count] -= tables.entries[:, None] * tables.rows.sums(given[:count])  # Rows go on summing to one.
        # An added node may make an entry far likelier than its table says, and moving it must not look cheap then.
        overall[:count] = (overall[:count] + tables.entries * tables.rows.sums(overall[:count])) / 2
        scale = np.sqrt(overall + TINY)
        given /= scale[:, None]
        return given, scale

    def _together(self) -> tuple[Sequence[Node], Sequence[Scope], list[Array]]:
        """All the cells in one batch on the fit's own tree. The batch's last member is given nothing."""
        product, projection = self.tables.product, self.tables.projection
        factors = []
        for target, part, weights in zip(self.targets, projection.parts, product.contraction.factors, strict=False):
            allowed = np.ones((self.cells + 1, weights.size))
            allowed[part] = target.members()
            factors.append(allowed.reshape(-1, *weights.shape) * weights)
        return product.nodes, product.scopes, factors

    def _alone(self, target: Target) -> tuple[Sequence[Node], Sequence[Scope], list[Array]]:
        """One target's cells on a smaller tree. A cell is a finding for each variable, so no factor need join them."""
        network, product, carried = self.tables.network, self.tables.product, self.tables.carried
        members = np.vstack([target.members(), np.ones(len(target.cell_of))]).reshape(-1, *network.sizes(target.scope))
        axes = set(range(1, members.ndim))
        findings = [members.max(axis=tuple(axes - {axis})) for axis in sorted(axes)]
        scopes = [*product.scopes[:carried], *zip(target.scope)]
        return ancestors_of(network, scopes), scopes, [*product.contraction.factors[:carried], *findings]

    def _fill(
        self, given: Array, overall: Array, nodes: Sequence[Node], scopes: Sequence[Scope], factors: list[Array]
    ) -> None:
        """Write the probability of each unknown's event, given each cell and given nothing."""
        tables, product, carried = self.tables, self.tables.product, self.targets[: self.tables.carried]
        tree = product.tree if scopes is product.scopes else tree_over(nodes, scopes)
        places = {node.name: place for place, node in enumerate(nodes, len(scopes))}
        current = [product.contraction.factors[product.places[node.name]] for node in nodes]
        free = [node for node in tables.nodes if node.name in places]
        runs = Runs([node.table.size for node in free])
        entries = np.flatnonzero(np.repeat([node.name in places for node in tables.nodes], tables.tables.lengths))
        pieces = []
        for piece in batches(tree, given.shape[1] + 1):
            self.watch.tick(FINISHING)
            batch = [f[piece] if f.ndim > len(scope) else f for f, scope in zip(factors, scopes, strict=True)]
            contraction = Contraction(tree, [*batch, *current])
            parts = [t.members() @ contraction.marginal(i).reshape(-1, len(t.cell_of)).T for i, t in enumerate(carried)]
            if free:
                families = contraction.gradients(places[node.name] for node in free) * tables.entries[entries, None]
                parts.insert(0, families / (runs.sums(families) + TINY))
            pieces.append(np.concatenate(parts))
        found = np.hstack(pieces) if len(pieces) > 1 else pieces[0]
        unknowns = np.concatenate([entries, np.arange(len(tables.entries), len(given))])
        given[unknowns], overall[unknowns] = found[:, :-1], found[:, -1]
