"""The derivatives of sums over the joint distribution by each entry alone, in either of two ways.

Both take the `names` of the tables whose entries are wanted, and the `needed` nodes: the ancestors of all that is asked
or found.

A query drops the outcomes that have probability zero. Here they stay, since an entry of 0 or 1 has a derivative too.
"""

import weakref
from collections.abc import Mapping, Sequence, Set
from math import inf
from typing import NamedTuple

import numpy as np

from analysis.core.entries import Entries, cut
from groundwork.cache import CACHE
from groundwork.errors import Error
from networks.core.inference import Contraction, one_thread, tree_for
from networks.core.inference.circuit import Circuit
from networks.core.inference.evidence import Masks
from networks.core.inference.logarithms import RARE, SMALLEST
from networks.core.inference.memory import memory_for
from networks.core.inference.posterior import joints
from networks.core.inference.trunk import LightTrunk, is_light
from networks.core.network import Network
from networks.core.node import Array

CIRCUIT_NODES = 150
"""A circuit is planned for at most this many nodes, and two more for each that the question needs."""
TREE_COST, TREE_NODE_COST = 20_000, 2_000
"""What a tree takes, in all and for each node, as the cost of a circuit that takes the same time."""


class Gradients(NamedTuple):
    """For k functions and n entries. The derivatives are over the probability of the evidence."""

    entries: Entries
    totals: Array
    """(k,): the expectation of each function."""
    of_functions: Array
    """(k, n): the derivatives of each function's sum with the evidence."""
    of_evidence: Array
    """(any, n): rows that add up to the derivatives of the probability of the evidence."""


@one_thread
def by_tree(
    network: Network,
    masks: Masks,
    scope: Sequence[str],
    weights: Array,
    names: Sequence[str],
    needed: Set[str],
    fixed: Mapping[str, int],
) -> Gradients:
    """One pass down a tree with a batch axis for the functions. The `fixed` nodes are cut out of their children."""
    nodes = [network.nodes[name] for name in network.order if name in needed]
    numbers = {node.name: i for i, node in enumerate(nodes)}
    scopes = [(*[parent for parent in node.parents if parent not in fixed], node.name) for node in nodes]
    sizes = {node.name: len(node.outcomes) for node in nodes}
    tree = tree_for([*scopes, *[(name,) for name in masks], scope], sizes, few_passes=True)
    # The evidence is the sum of functions that add up to one, and otherwise needs a function of its own.
    count, is_partition = len(weights), adds_up_to_one(weights)
    batch = weights if is_partition else np.concatenate([weights, np.ones_like(weights[:1])])
    factors = [
        *(cut(node, node.table, fixed) for node in nodes),
        *(mask.astype(float) for mask in masks.values()),
        batch,
    ]
    entries = Entries(network, names, fixed)
    with memory_for(len(batch) * tree.entries):
        contraction = Contraction(tree, factors)
        # What lies outside the functions is the distribution of their scope.
        joint, *outsides = contraction.outsides([len(factors) - 1, *map(numbers.__getitem__, names)])
        if contraction.log_total().max() <= RARE:
            _check_underflow(joint.ravel(), joints(network, [tuple(scope)], masks)[0].ravel())
        flat = np.concatenate([np.empty((len(batch), 0)), *(found.reshape(len(batch), -1) for found in outsides)], 1)
    del contraction, outsides
    evidence = flat if is_partition else flat[-1:]
    # Each table's derivatives have a scale of their own, which is known since the table times the evidence's is one.
    flat *= entries.spread(1 / entries.table_sums(np.einsum("kn,n->n", evidence, entries.values)))
    return Gradients(entries, weights.reshape(count, -1) @ joint.ravel() / joint.sum(), flat[:count], evidence)


def by_circuit(
    network: Network, masks: Masks, target: str, groups: Array, names: Sequence[str], needed: Set[str]
) -> Gradients | None:
    """For groups of one node's outcomes where planning a tree would take longer than the whole network's circuit.

    It gives None elsewhere, and for evidence so unlikely that underflow may spoil the result.
    """
    if len(network.nodes) > CIRCUIT_NODES + 2 * len(needed):
        return None
    if (whole := _whole(network)).cost > TREE_COST + TREE_NODE_COST * len(needed):
        return None
    circuit, own = whole.circuit, whole.positions[target]
    positions = np.concatenate([own, *map(whole.positions.__getitem__, names)])
    evidence = np.ones(circuit.size)
    for name, mask in masks.items():
        whole.rows(evidence, name)[:] = mask
    flat, totals = np.empty((len(groups), len(positions))), []
    for group, found in zip(groups, flat, strict=True):
        weights, derivatives = evidence.copy(), np.zeros(circuit.size)
        whole.rows(weights, target)[:] *= group
        circuit.pass_up(inside := whole.values * weights)
        totals.append(inside.take(circuit.totals).tolist())
        derivatives[circuit.totals] = 1
        if whole.trunk:
            total, derivatives[whole.trunk.positions] = whole.trunk.derivatives(inside)
            totals[-1].append(total)
        circuit.pass_derivatives(inside, derivatives)
        (derivatives * weights).take(positions, out=found)
    if min(map(sum, zip(*totals, strict=True))) <= SMALLEST:
        return None
    sums = flat[:, : len(own)] @ whole.values.take(own)
    flat = flat[:, len(own) :] / (total := sums.sum())
    return Gradients(Entries(network, names, {}), sums / total, flat, flat)


def adds_up_to_one(weights: Array) -> bool:
    return bool(((np.add.reduce(weights) == 1) & (weights >= 0)).all())


class _Whole:
    """The circuit of a whole network, with its tables in the circuit's vector. It serves any question."""

    def __init__(self, network: Network) -> None:
        numbers = {name: i for i, name in enumerate(network.nodes)}
        scopes = [[*map(numbers.__getitem__, node.parents), i] for i, node in enumerate(network)]
        self.circuit = circuit = Circuit(scopes, [node.width for node in network])
        self.values, self.cost, self.nbytes = np.zeros(circuit.size), inf, circuit.nbytes + 24 * circuit.size
        if not is_light(circuit):
            return
        self.trunk = LightTrunk(circuit, b"") if circuit.trunk else None
        self.cost = 2 * circuit.reads + (self.trunk.cost if self.trunk else 0)
        self.nbytes += self.trunk.nbytes if self.trunk else 0
        vector = np.arange(circuit.size)
        self._places = {node.name: (circuit.spans[i], node.width) for i, node in enumerate(network)}
        self.positions = {name: vector[span] for name, (span, _) in self._places.items()}
        for node in network:
            self.rows(self.values, node.name)[:] = node.rows

    def rows(self, vector: Array, name: str) -> Array:
        """A view of a node's table in a vector like the circuit's."""
        span, width = self._places[name]
        return vector[span].reshape(-1, width)


def _whole(network: Network) -> _Whole:
    if (whole := CACHE.get(key := (_Whole, id(network)))) is None:
        whole = _Whole(network)
        weakref.finalize(network, CACHE.discard, key)
        CACHE.put(key, whole, whole.nbytes)
    return whole


def _check_underflow(found: Array, exact: Array) -> None:
    """Refuses a distribution, given up to a scale, that departs from the one that a query finds in logarithms."""
    if not found.any() or not np.allclose(found / found.sum(), exact, rtol=1e-6, atol=0):
        raise Error("The evidence is too unlikely for its derivatives to be computed. Leave out some findings.")
