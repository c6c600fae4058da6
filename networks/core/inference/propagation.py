"""Computes every node's marginal, in a way that is planned once and then serves any findings.

The variables that are cheap to sum out go through a `Circuit`. The circuit's results and the large tables are then
summed as its *trunk*.
"""

from collections.abc import Callable, Mapping

import numpy as np

from networks.core.inference.circuit import Circuit
from networks.core.inference.evidence import Masks, with_added_nodes
from networks.core.inference.factors import possible_tables
from networks.core.inference.flat import Outcomes, joined, ranks_in
from networks.core.inference.logarithms import SMALLEST
from networks.core.inference.memory import check_entries
from networks.core.inference.trunk import HeavyTrunk, LightTrunk, is_light
from networks.core.network import Network
from networks.core.node import Array


class Propagation:
    """For a network of chance nodes. `slices` says where each node's outcomes lie when all are laid end to end.

    `check` is told the size of the largest product before the trunk is planned, and may refuse it.
    """

    def __init__(self, network: Network, slices: Mapping[str, slice], check: Callable[[int], None]) -> None:
        by_name, remaining = possible_tables(network, network.nodes, with_added_nodes(network, {}))
        tables, numbers = list(by_name.values()), {name: i for i, name in enumerate(by_name)}
        scopes = [[*map(numbers.__getitem__, network.nodes[name].parents), i] for name, i in numbers.items()]
        self._circuit = circuit = Circuit(scopes, sizes := [table.shape[-1] for table in tables])
        check_entries(circuit.reads)
        check(max(circuit.postponed_entries, default=0))
        self._all = Outcomes(slices)
        is_possible = np.ones(self._all.count, bool)
        for name, possible in remaining.items():
            is_possible[slices[name]] = False
            is_possible[slices[name].start + possible] = True
        (outcomes,) = is_possible.nonzero()
        firsts = outcomes.searchsorted([slices[name].start for name in numbers])

        # The small tables come first in the circuit's vector. Each of their entries has a value and an outcome.
        small = [i for i in range(len(tables)) if i in circuit.spans]
        self._values = joined([tables[i] for i in small])
        counts = np.array([tables[i].size for i in small], np.intp)
        starts, widths = np.array([firsts, sizes]).take(small, axis=1).repeat(counts, axis=1)
        self._outcomes = outcomes.take(starts + ranks_in(counts) % widths)
        self.trunk: LightTrunk | HeavyTrunk | None = None
        if left := circuit.trunk:
            large = {i: (tables[i], outcomes[firsts[i] :][: sizes[i]]) for i in left if i not in circuit.spans}
            plan = network.inference_plan
            self.trunk = LightTrunk(circuit, plan) if is_light(circuit) else HeavyTrunk(circuit, large, plan)

    @property
    def nbytes(self) -> int:
        """About how much memory this takes beyond the network's own tables."""
        return self._circuit.nbytes + 2 * self._values.nbytes + (self.trunk.nbytes if self.trunk else 0)

    @property
    def cost(self) -> int:
        """About how long a query with many findings takes, in the time that one entry of a large array takes."""
        return 2 * self._circuit.reads + (self.trunk.cost if self.trunk else 0)

    def drop_zeros(self) -> None:
        """Spares later queries the circuit's products that are zero whatever is found. No bit of an answer changes."""
        self._circuit = self._circuit.only(self._circuit.pass_up(self._inside(self._all.weights({}))) > 0)

    def keep_upward_pass(self, most_bytes: float) -> int:
        """Does the trunk's pass without findings once for all queries, unless that would take more bytes than this.

        Returns the bytes that it keeps.
        """
        if not isinstance(self.trunk, HeavyTrunk) or (nbytes := self.trunk.upward_bytes) > most_bytes:
            return 0
        self._circuit.pass_up(inside := self._inside(weights := self._all.weights({})))
        self.trunk.keep_upward_pass(inside, weights)
        return nbytes

    def marginals(self, findings: Masks) -> Array | None:
        """The marginals, end to end. None if the findings are impossible, or so rare that underflow may spoil them."""
        circuit, inside = self._circuit, self._inside(weights := self._all.weights(findings))
        products = circuit.pass_up(inside)
        beliefs, sums = np.zeros(len(inside)), np.zeros(len(weights))
        if min(inside.take(circuit.totals).tolist(), default=1) <= SMALLEST:
            return None
        if self.trunk and not self.trunk.propagate(inside, weights, beliefs, sums):
            return None
        beliefs[circuit.totals] = 1
        circuit.pass_down(inside, products, beliefs)
        np.add.at(sums, self._outcomes, beliefs[: len(self._values)])
        return sums / self._all.totals(sums).repeat(self._all.widths)

    def _inside(self, weights: Array) -> Array:
        """The circuit's vector before its pass up."""
        inside = np.zeros(self._circuit.size)
        np.multiply(self._values, weights.take(self._outcomes), out=inside[: len(self._values)])
        return inside
