"""Sums the product of the arrays that a `Circuit` leaves, which is its *trunk*, and shares the result out again.

The time of a light trunk would go into reshaping arrays, so it repeats recorded passes. That of a heavy one goes into
arithmetic, so it keeps its upward pass without findings, and each finding costs only one path up the tree.
"""

from collections.abc import Mapping
from contextlib import nullcontext
from itertools import chain
from threading import Lock

import numpy as np

from networks.core.inference.circuit import Circuit
from networks.core.inference.contraction import Contraction, turned
from networks.core.inference.flat import joined, starts_of
from networks.core.inference.logarithms import SMALLEST, is_rare
from networks.core.inference.memory import ENTRY_BYTES, memory_for
from networks.core.inference.passes import PassDown, Passes
from networks.core.inference.readout import Readout
from networks.core.inference.threads import NEVER_THREADED, one_thread
from networks.core.inference.tree import tree_for
from networks.core.node import Array, Indices

LIGHT_PRODUCTS = 2_000_000
"""A trunk is heavy if elimination would need more entries, or if it has a table that is not in the circuit."""
LIGHT_STEP_COST, HEAVY_STEP_COST = 1_800, 4_000
"""A step takes as long as this many entries, whatever its size."""
PLACE_BYTES = 200


def is_light(circuit: Circuit) -> bool:
    return sum(circuit.postponed_entries) <= LIGHT_PRODUCTS and circuit.spans.keys() >= set(circuit.trunk)


class LightTrunk:
    """Sums a small trunk by recorded passes. Threads take turns, since those share memory."""

    def __init__(self, circuit: Circuit, plan: bytes) -> None:
        scopes, vector = [(), *[circuit.scopes[i] for i in circuit.trunk]], np.arange(circuit.size)
        self.tree = tree = tree_for(
            scopes, dict(enumerate(circuit.sizes)), plan=plan, rooted=True, order=circuit.postponed
        )
        self._spans = [circuit.spans[i] for i in circuit.trunk]
        self.positions = np.concatenate(list(map(vector.__getitem__, self._spans)))
        """Those of the arrays' entries in the circuit's vector."""
        self._recorded: tuple[Passes, PassDown] | None = None
        self._lock, self._threads = Lock(), one_thread if tree.multiplications > NEVER_THREADED else nullcontext()
        self.cost = tree.made_entries + LIGHT_STEP_COST * len(tree.operands)
        self.nbytes = 2 * (tree.nbytes + ENTRY_BYTES * tree.entries)

    def derivatives(self, inside: Array) -> tuple[float, Array]:
        """The sum, and its derivatives by the entries at `positions`."""
        with memory_for(self.tree.entries), self._lock, self._threads:
            if self._recorded:
                passes, down = self._recorded
                passes.entries[passes.positions] = inside.take(self.positions)
                passes.pass_up()
            else:
                passes = Passes(self.tree, list(map(inside.__getitem__, self._spans)), range(1, len(self._spans) + 1))
                (down := passes.pass_down(1)).weights[0] = 1
                self._recorded = passes, down
            return passes.joint.item(), down.run().take(passes.positions)

    def propagate(self, inside: Array, _weights: Array, beliefs: Array, _sums: Array) -> bool:
        """Writes the circuit's `beliefs`, unless the total is rare."""
        total, derivatives = self.derivatives(inside)
        beliefs[self.positions] = derivatives * inside.take(self.positions) / max(total, SMALLEST)
        return total > SMALLEST


class HeavyTrunk:
    """`large` has the table and the outcomes of each array that is not in the circuit's vector."""

    def __init__(self, circuit: Circuit, large: Mapping[int, tuple[Array, Indices]], plan: bytes) -> None:
        small = [i for i in circuit.trunk if i not in large]
        scopes = [circuit.scopes[i] for i in (*small, *large)]
        tree = tree_for(scopes, dict(enumerate(circuit.sizes)), plan=plan, order=circuit.postponed)
        self._spans = [circuit.spans[i] for i in small]
        self._large = [outcomes for _, outcomes in large.values()]
        vector = np.arange(circuit.size)
        positions = [vector[span].reshape(shape) for span, shape in zip(self._spans, tree.shapes, strict=False)]
        self._positions, self._outcomes = joined(map(turned, positions, tree.up)), joined(self._large)
        self._starts = starts_of(np.array([array.size for array in (*positions, *self._large)]))
        # Until an upward pass is kept, the small arrays are stand-ins, and every query replaces them.
        tables = [table for table, _ in large.values()]
        stand_ins = [np.empty(array.shape) for array in positions]
        self._kept = Contraction(tree, stand_ins + tables), np.full(len(self._positions), np.nan)
        self.tree = tree

        numbers = {v: i for i, v in enumerate(dict.fromkeys(chain.from_iterable(scopes)))}
        self._readout = Readout(tree, [numbers[i] for i in large], also=range(len(small)))
        copies = sum(table.nbytes for table in tables if table.flags.writeable)
        self.nbytes = tree.nbytes + self._readout.nbytes + vector.nbytes + copies
        self.cost = tree.made_entries + HEAVY_STEP_COST * len(tree.operands)
        self.upward_bytes = ENTRY_BYTES * tree.made_entries + PLACE_BYTES * tree.root

    def keep_upward_pass(self, inside: Array, weights: Array) -> None:
        """For the circuit's vector and the weights without findings."""
        with one_thread, memory_for(self.tree.entries):
            (contraction := self._contraction(inside, weights)).log_total()
        self._kept = contraction, inside.take(self._positions)

    @one_thread
    def propagate(self, inside: Array, weights: Array, beliefs: Array, sums: Array) -> bool:
        """Writes the circuit's `beliefs`, and the `sums` for the large tables' outcomes, unless the total is rare."""
        contraction = self._contraction(inside, weights)
        with memory_for(self.tree.entries):
            if is_rare(contraction):
                return False
            found = self._readout.beliefs(contraction)
        beliefs[self._positions], sums[self._outcomes] = found[: len(self._positions)], self._readout.sums(found)
        return True

    def _contraction(self, inside: Array, weights: Array) -> Contraction:
        """The one that is kept, with the factors that differ replaced."""
        (kept, numbers), small = self._kept, len(self._spans)
        contraction = kept.copy()
        differs = np.concatenate([inside.take(self._positions) != numbers, weights.take(self._outcomes) != 1])
        for i in np.logical_or.reduceat(differs, self._starts).nonzero()[0].tolist():
            if i < small:
                contraction.replace(i, inside[self._spans[i]].reshape(self.tree.shapes[i]))
            else:
                contraction.replace(i, contraction.factors[i] * weights.take(self._large[i - small]))
        return contraction
