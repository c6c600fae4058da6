"""E-IPFP (Sun and Peng, steps 3 to 5): meet constraints by changing tables, beside others that added nodes carry.

A sweep projects onto every constraint, with the added nodes observed. It then reads the tables afresh from the
network *without* the added nodes, times the new ratios: with them, their likelihoods would count twice.
"""

from collections.abc import Sequence

import numpy as np

from integration.core.product import TreeProduct, ancestors_of
from integration.core.progress import Watch, has_stalled
from integration.core.projection import SMOOTH_SWEEPS, Projection
from integration.core.runs import Runs
from networks.core.network import Network
from networks.core.node import Array
from networks.core.targets import Target

SWEEPING = "Fitting tables"


class Tables:
    """The tables of the ancestors of the `held` targets, end to end in one vector."""

    def __init__(self, network: Network, carried: Sequence[Target], held: Sequence[Target]) -> None:
        self.network = network
        self.carried = len(carried)
        """The projection's first targets are the ones that added nodes carry."""
        scopes = [target.scope for target in (*carried, *held)]
        self.product = TreeProduct(ancestors_of(network, scopes), scopes)
        self.projection = Projection([*carried, *held], self.product)
        self.nodes = ancestors_of(network, scopes[self.carried :])
        self.tables = Runs([node.table.size for node in self.nodes])
        self.rows = Runs(np.repeat([node.width for node in self.nodes], [len(node.rows) for node in self.nodes]))
        self.entries = self.source = np.concatenate([node.table for node in self.nodes], axis=None)

    def by_node(self) -> dict[str, Array]:
        tables = zip(self.nodes, self.tables.slices, strict=True)
        return {node.name: self.entries[part].reshape(node.table.shape) for node, part in tables}

    def set(self, weights: Array) -> None:
        """Make each row proportional to its weights. A row without any has probability zero: it is the source's."""
        sums = self.rows.sums(weights)
        self.entries = np.divide(weights, sums, out=self.source.copy(), where=sums > 0)
        self.product.set_tables(self.by_node())

    def read_afresh(self) -> None:
        """Take the held targets' ratios into the tables."""
        logs = self._carried_logs()
        for i in range(self.carried):
            self.projection.weigh(i, 0.0)
        places = [self.product.places[node.name] for node in self.nodes]
        self.set(self.entries * self.product.contraction.gradients(places)[:, 0])
        self.projection.weigh_all(logs)

    def forget_ratios(self) -> None:
        self.projection.weigh_all(self._carried_logs())

    def _carried_logs(self) -> Array:
        logs = self.projection.logs.copy()
        logs[self.projection.parts[self.carried].start :] = 0
        return logs


def sweep_tables(tables: Tables, aim: float, patience: int, gain: float, watch: Watch) -> list[float]:
    """Sweep until the residual is down to `aim`, or has stalled. Return each target's."""
    projection = tables.projection
    residuals = [projection.sweep()]  # Step 3 for the carried targets, and then step 4.1 for the held ones
    while True:
        tables.read_afresh()  # Step 4.2
        residuals.append(projection.sweep())
        watch.record(SWEEPING, residuals[-1])
        if residuals[-1] <= aim or has_stalled(residuals, patience, gain):  # Step 5
            tables.forget_ratios()
            return projection.residuals()


def smooth_tables(tables: Tables, aim: float, watch: Watch) -> None:
    """E-IPFP-SMOOTH: the targets give way a little at every projection, until the tables meet what is left of them."""
    for _ in range(SMOOTH_SWEEPS):
        watch.record(SWEEPING, residual := tables.projection.sweep(smooth=True))
        tables.read_afresh()
        if residual <= aim:
            return
