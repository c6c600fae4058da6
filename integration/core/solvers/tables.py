"""The state of a fit that changes tables, with the poster's steps 3, 4.1 and 4.2 as its methods.

Some constraints are met by the likelihoods of added nodes, and the others by the tables of their ancestors. The
ratios R/Q are measured with the added nodes observed. The tables are then read afresh from the network *without*
the added nodes, times the new ratios: with them, their likelihoods would count twice.
"""

from collections.abc import Sequence
from math import log

import numpy as np

from integration.core.progress import Tracker
from integration.core.solvers.product import TreeProduct, ancestors_of
from integration.core.solvers.projection import Projection
from integration.core.solvers.segments import Segments
from networks.core.indexed_constraint import TINY, IndexedConstraint
from networks.core.inference import Contraction
from networks.core.network import Network
from networks.core.node import Array

SWEEPING = "Fitting tables"

TILT = 1e-6
"""The step of the finite difference that gives the I-divergence's gradient."""

State = tuple[Array, Array]


class Tables:
    """The *unknowns* are the logarithms of the tables' entries, end to end, and then those of the likelihoods."""

    def __init__(
        self,
        network: Network,
        in_nodes: Sequence[IndexedConstraint],
        in_tables: Sequence[IndexedConstraint],
        tracker: Tracker,
    ) -> None:
        self.network, self.tracker = network, tracker
        scopes = [constraint.scope for constraint in (*in_nodes, *in_tables)]
        self.product = TreeProduct(ancestors_of(network, scopes), scopes)
        self.projection = Projection([*in_nodes, *in_tables], self.product)
        self.node_count = len(in_nodes)
        """How many of the projection's constraints, from the first on, are met by added nodes."""
        self.node_cells = self.projection.parts[self.node_count].start
        self.nodes = ancestors_of(network, scopes[self.node_count :])
        self.places = [self.product.places[node.name] for node in self.nodes]
        self.tables = Segments([node.table.size for node in self.nodes])
        self.rows = Segments(np.repeat([node.width for node in self.nodes], [len(node.rows) for node in self.nodes]))
        self.entries = self.source = np.concatenate([node.table for node in self.nodes], axis=None)
        self.residuals: list[float] = []
        """The largest miss that each sweep met."""
        self.strain = np.zeros(len(self.projection.logs))
        """For each cell, about how many nats it has cost to meet it since the first sweep, which AddNode pays too."""
        self._residual = 0.0

    def update_likelihoods(self) -> None:
        """Step 3: project onto each constraint that has a node."""
        self._residual = self.projection.sweep(among=slice(self.node_count))

    def project(self, smooth: bool = False) -> None:
        """Step 4.1: project onto each of the other constraints. The ratios are kept until `read_afresh`."""
        residual = max(self._residual, self.projection.sweep(smooth, slice(self.node_count, None)))
        if self.residuals:
            wanted = self.projection.wanted
            self.strain += wanted * np.where(wanted, self.projection.logs, 0)
        self.residuals.append(residual)
        self.tracker.record(SWEEPING, residual)

    def read_afresh(self) -> None:
        """Step 4.2: take those ratios into the tables."""
        logs = self.projection.logs.copy()
        logs[self.node_cells :] = 0
        for i in range(self.node_count):
            self.projection.weigh(i, 0.0)
        self._set(self.entries * self.product.contraction.gradients(self.places)[:, 0])
        self.projection.weigh_all(logs)

    def move(self, step: Array) -> None:
        """Add a step to the unknowns."""
        # Probabilities are linear in each entry, so 1 + step is more exact than exp(step) as far as it stays positive.
        factors = np.where(step > -0.5, 1 + step, 0.25 / np.maximum(-step, 0.5))
        count = len(self.entries)
        self._set(self.entries * factors[:count])
        likelihoods = np.log(factors[count:])
        for i, part in enumerate(self.projection.parts[: self.node_count]):
            self.projection.weigh(i, self.projection.logs[part] + likelihoods[part])

    def state(self) -> State:
        return self.entries, self.projection.logs[: self.node_cells].copy()

    def restore(self, state: State) -> None:
        self._set(state[0])
        self.projection.weigh_all(np.append(state[1], np.zeros(len(self.projection.logs) - len(state[1]))))

    def by_node(self, entries: Array | None = None) -> dict[str, Array]:
        entries = self.entries if entries is None else entries
        parts = zip(self.nodes, self.tables.slices, strict=True)
        return {node.name: entries[part].reshape(node.table.shape) for node, part in parts}

    def probabilities(self) -> Array:
        """The probability of each unknown's event, as things stand."""
        return self._probabilities(self.product.contraction, self.entries)

    def bits(self) -> float:
        """The I-divergence from the source."""
        expected = self.probabilities() @ self._log_ratios()
        return float(expected - self.product.log_total()) / log(2)

    def gradient(self) -> Array:
        """The derivative of the I-divergence, in nats, by each unknown.

        It is the covariance of the unknown's event with log(Q/P). That is how fast the event's probability rises
        when Q is multiplied by a small power of Q/P, which one more pass over the tree measures.
        """
        count, tilts, contraction = len(self.entries), np.exp(TILT * self._log_ratios()), self.product.contraction
        factors, entries = list(contraction.factors), self.entries * tilts[:count]
        for place, table in zip(self.places, self.by_node(entries).values(), strict=True):
            factors[place] = table
        for i, part in enumerate(self.projection.parts[: self.node_count]):
            tilt = self.projection.constraints[i].spread(tilts[count:][part], elsewhere=1)
            factors[i] = factors[i] * tilt.reshape(factors[i].shape)
        tilted = self._probabilities(Contraction(contraction.tree, factors), entries)
        gradient = (tilted - self._probabilities(contraction, self.entries)) / TILT
        gradient[:count] -= self.entries * self.rows.sums(gradient[:count])  # Rows go on summing to one.
        return gradient

    def _set(self, weights: Array) -> None:
        """Make each row proportional to its weights. A row without any has probability zero: it is the source's."""
        sums = self.rows.sums(weights)
        self.entries = np.divide(weights, sums, out=self.source.copy(), where=sums > 0)
        self.product.set_tables(self.by_node())

    def _log_ratios(self) -> Array:
        """How far each unknown is from the source, or 0 if its event has been ruled out."""
        ratios = np.divide(self.entries, self.source, out=np.ones(len(self.source)), where=self.entries > 0)
        return np.append(np.log(ratios), np.nan_to_num(self.projection.logs[: self.node_cells], neginf=0))

    def _probabilities(self, contraction: Contraction, entries: Array) -> Array:
        """The probability of each unknown's event: an entry's outcome together with its row, or a cell."""
        masses = entries * contraction.gradients(self.places)[:, 0]
        in_nodes = enumerate(self.projection.constraints[: self.node_count])
        cells = [constraint.masses(contraction.marginal(i).ravel()) for i, constraint in in_nodes]
        return np.concatenate([masses / (self.tables.sums(masses) + TINY), *cells], axis=None)
