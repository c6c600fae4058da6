"""The state of a fit that changes tables, with the poster's steps 3, 4.1 and 4.2 as its methods.

Some constraints are met by the likelihoods of added nodes, and the others by the tables of their ancestors. The
ratios R/Q are measured with the added nodes observed. The tables are then read afresh from the network *without*
the added nodes, times the new ratios: with them, their likelihoods would count twice.
"""

from collections.abc import Sequence
from math import log
from typing import Self

import numpy as np

from integration.core.progress import Tracker
from integration.core.solvers.free_entries import FreeEntries
from integration.core.solvers.product import ancestors_of, product_of
from integration.core.solvers.projection import Projection
from networks.core.indexed_constraint import TINY, IndexedConstraint
from networks.core.network import Network
from networks.core.node import Array

SWEEPING = "Fitting tables"

TILT = 1e-6
"""The step of the finite difference that gives the I-divergence's gradient."""

State = tuple[Array, Array]


class Tables:
    """The *unknowns* are the logarithms of the tables' free `entries`, and then those of the likelihoods."""

    def __init__(
        self,
        network: Network,
        in_nodes: Sequence[IndexedConstraint],
        in_tables: Sequence[IndexedConstraint],
        tracker: Tracker,
        free: FreeEntries | None = None,
    ) -> None:
        self.network, self.tracker = network, tracker
        constraints = [*in_nodes, *in_tables]
        scopes = [constraint.scope for constraint in constraints]
        self.node_count = len(in_nodes)
        """How many of the projection's constraints, from the first on, are met by added nodes."""
        self.nodes = ancestors_of(network, scopes[self.node_count :])
        self.product = product_of(network, scopes, self.nodes)
        self.projection = Projection(constraints, self.product)
        self.node_cells = self.projection.parts[self.node_count].start
        self.free = free or FreeEntries(self.nodes, self.product.derivatives)
        self.rows = self.free.rows
        self.entries = self.source = self.free.all[self.free.positions]
        self.residuals: list[float] = []
        """The largest miss that each sweep met."""
        self.strain = np.zeros(len(self.projection.logs))
        """For each cell, about how many nats it has cost to meet it since the first sweep, which AddNode pays too."""
        self._residual = 0.0
        self._known: tuple[Array, bytes, Array] | None = None
        """The entries and likelihoods for which the probabilities were last computed, and those."""

    def with_constraints(self, in_nodes: Sequence[IndexedConstraint], in_tables: Sequence[IndexedConstraint]) -> Self:
        """The same state, under constraints with the same ancestors."""
        other = type(self)(self.network, in_nodes, in_tables, self.tracker, self.free)
        other.restore(self.state())
        return other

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
        logs = self.state()[1]
        for i in range(self.node_count):
            self.projection.weigh(i, 0.0)
        self.restore((self._normalised(self._masses()), logs))

    def move(self, step: Array) -> None:
        """Add a step to the unknowns."""
        # Probabilities are linear in each entry, so 1 + step is more exact than exp(step) as far as it stays positive.
        factors = np.where(step > -0.5, 1 + step, 0.25 / np.maximum(-step, 0.5))
        count = len(self.entries)
        logs = self.projection.logs[: self.node_cells] + np.log(factors[count:])
        self._put(self._normalised(self.entries * factors[:count]), logs)

    def state(self) -> State:
        return self.entries, self.projection.logs[: self.node_cells].copy()

    def restore(self, state: State) -> None:
        """Go to this state, with no ratios pending. Likelihoods that it lacks are flat."""
        logs = np.zeros(len(self.projection.logs))
        logs[: len(state[1])] = state[1]
        self._put(state[0], logs)
        for i in range(self.node_count, len(self.projection.parts)):
            self.projection.weigh(i, 0.0)

    def probabilities(self) -> Array:
        """The probability of each unknown's event: an entry's outcome together with its row, or a cell."""
        logs = self.projection.logs.tobytes()
        if not self._known or self._known[0] is not self.entries or self._known[1] != logs:
            self._known = self.entries, logs, self._probabilities()
        return self._known[2]

    def _probabilities(self) -> Array:
        in_nodes = enumerate(self.projection.constraints[: self.node_count])
        cells = [constraint.masses(self.product.marginal(i)) for i, constraint in in_nodes]
        return np.concatenate([self._masses(), *cells], axis=None)

    def _masses(self) -> Array:
        return self.entries * self.product.derivatives(self.free.positions)

    def bits(self) -> float:
        """The I-divergence from the source."""
        return self._bits(self.probabilities(), self._log_ratios())

    def bits_and_gradient(self) -> tuple[float, Array]:
        """The I-divergence, and its derivative in nats by each unknown.

        That is the covariance of the unknown's event with log(Q/P), which is how fast the event's probability rises
        when Q is multiplied by a small power of Q/P. One more pass over the tree measures it.
        """
        probabilities, ratios, count = self.probabilities(), self._log_ratios(), len(self.entries)
        bits, (entries, logs) = self._bits(probabilities, ratios), self.state()
        self._put(entries * np.exp(TILT * ratios[:count]), logs * (1 + TILT))
        gradient = (self._probabilities() - probabilities) / TILT
        self._put(entries, logs)
        gradient[:count] -= entries * self.rows.sums(gradient[:count])  # Rows go on summing to one.
        return bits, gradient

    def _bits(self, probabilities: Array, log_ratios: Array) -> float:
        return float(probabilities @ log_ratios - self.product.log_total()) / log(2)

    def _normalised(self, weights: Array) -> Array:
        """Each row in proportion to its weights. A row without any has probability zero: it is the source's."""
        sums = self.rows.sums(weights)
        return weights / sums if sums.all() else np.divide(weights, sums, out=self.source.copy(), where=sums > 0)

    def _put(self, entries: Array, logs: Array) -> None:
        """Set the tables, and the logarithms of the added nodes' likelihoods."""
        self.entries = entries
        self.product.set_entries(entries, self.free.positions)
        for i, part in enumerate(self.projection.parts[: self.node_count]):
            self.projection.weigh(i, logs[part])

    def _log_ratios(self) -> Array:
        """How far each unknown is from the source. It is finite even if its event has been ruled out."""
        ratios = self.entries / self.source + TINY
        logs = self.projection.logs[: self.node_cells]
        return np.concatenate([np.log(ratios), np.where(logs > -np.inf, logs, 0)])
