"""E-IPFP: meet constraints by changing tables, beside other constraints that added nodes carry.

A sweep projects onto every constraint, with the added nodes observed. It then reads the tables afresh from the
network *without* the added nodes, times the new ratios: with them, their likelihoods would count twice.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from integration.core.product import TreeProduct, ancestors_of
from integration.core.progress import Watch, has_stalled
from integration.core.projection import SMOOTH_SWEEPS, Projection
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
        ends = pairwise(accumulate((node.table.size for node in self.nodes), initial=0))
        self.parts = {node.name: slice(*part) for node, part in zip(self.nodes, ends, strict=True)}
        self.widths = np.repeat([node.width for node in self.nodes], [len(node.rows) for node in self.nodes])
        self.starts = np.cumsum(self.widths) - self.widths
        self.entries = self.source = np.concatenate([node.table.ravel() for node in self.nodes])

    def by_node(self) -> dict[str, Array]:
        return {node.name: self.entries[self.parts[node.name]].reshape(node.table.shape) for node in self.nodes}

    def row_sums(self, entries: Array) -> Array:
        """Each entry replaced by the sum of its row."""
        return np.repeat(np.add.reduceat(entries, self.starts, axis=-1), self.widths, axis=-1)

    def set(self, weights: Array) -> None:
        """Make each row proportional to its weights. A row without any has probability zero: it is the source's."""
        sums = self.row_sums(weights)
        self.entries = np.divide(weights, sums, out=self.source.copy(), where=sums > 0)
        self.product.set_tables(self.by_node())

    def sweep(self, smooth: bool = False) -> None:
        projection = self.projection
        for i in range(len(projection.targets)):
            projection.project(i, smooth)
        logs = projection.logs.copy()
        for i in range(self.carried):
            projection.weigh(i, 0.0)
        self.set(np.concatenate([self.product.family(node.name).ravel() for node in self.nodes]))
        logs[projection.parts[self.carried].start :] = 0
        projection.weigh_all(logs)


def sweep_tables(tables: Tables, aim: float, patience: int, watch: Watch) -> list[float]:
    """Sweep until the residual is down to `aim` or has not halved in `patience` sweeps. Return each target's."""
    residuals: list[float] = []
    while True:
        tables.sweep()
        each = tables.projection.residuals()
        residuals.append(max(each))
        watch.record(SWEEPING, residuals[-1])
        if residuals[-1] <= aim or has_stalled(residuals, patience):
            return each


def smooth_tables(tables: Tables, aim: float, watch: Watch) -> None:
    """E-IPFP-SMOOTH: the targets give way a little at every projection, until the tables meet what is left of them."""
    for _ in range(SMOOTH_SWEEPS):
        tables.sweep(smooth=True)
        watch.record(SWEEPING, residual := max(tables.projection.residuals()))
        if residual <= aim:
            return
