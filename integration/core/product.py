"""The distribution that a fit works on: the ancestors' tables times a weight over each constraint's variables.

Nothing else in the network can affect the constraints, and the full joint is never built. Where the constraints'
variables have few combinations, their joint is computed once and every later step is arithmetic on that.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import log, prod

import numpy as np

from groundwork import limits
from groundwork.errors import TooLarge
from networks.core.inference import Contraction, Tree, tree_for
from networks.core.network import Network
from networks.core.node import Array, Node
from networks.core.targets import totals

Scope = tuple[str, ...]

DENSE_ENTRIES = 500_000
"""The most combinations times weights to hold as one table."""
# What a typical fit costs, in the time of one multiplication: for each of those entries, or else on a tree.
DENSE_COST = 80
TREE_OVERHEAD = 4_000_000
TREE_PASSES = 20
BATCH_ENTRIES = 10_000_000


def ancestors_of(network: Network, scopes: Iterable[Scope]) -> list[Node]:
    """In a canonical order, so that the same fit gives the same bits however the nodes are listed or named."""
    names = network.ancestors(name for scope in scopes for name in scope)
    return sorted((network.nodes[name] for name in names), key=lambda node: node.key)


def tree_over(nodes: Sequence[Node], scopes: Iterable[Scope]) -> Tree:
    """The first factors are over `scopes`, and the nodes' tables follow."""
    return tree_for([*scopes, *((*n.parents, n.name) for n in nodes)], {n.name: n.width for n in nodes})


def batches(tree: Tree, length: int) -> Iterator[slice]:
    """A long batch in pieces that keep the memory small."""
    step = max(1, BATCH_ENTRIES // tree.entries)
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


class TreeProduct:
    """Weights are given as logarithms. They and the marginals are flat arrays over the outcomes of a scope."""

    def __init__(self, nodes: Sequence[Node], scopes: Sequence[Scope]) -> None:
        self.nodes, self.scopes = nodes, scopes
        self.tree = tree_over(nodes, scopes)
        self.shapes = self.tree.shapes[: len(scopes)]
        self.contraction = Contraction(self.tree, [*map(np.ones, self.shapes), *(node.table for node in nodes)])
        self.places = {node.name: place for place, node in enumerate(nodes, len(scopes))}
        self.shifts = [0.0] * len(scopes)

    def weigh(self, i: int, logs: Array) -> None:
        self.shifts[i] = logs.max()
        self.contraction.replace(i, np.exp(logs - self.shifts[i]).reshape(self.shapes[i]))

    def marginal(self, i: int) -> Array:
        return self.contraction.marginal(i).ravel()

    def log_total(self) -> float:
        return float(self.contraction.log_total()) + sum(self.shifts)

    def given_each(self, i: int) -> list[Array]:
        """For each scope, its marginal given each combination of scope i, which runs down the first axis."""
        weights = self.contraction.factors[i].ravel()
        pieces = []
        for piece in batches(self.tree, len(weights)):
            given = self.contraction.copy()
            given.replace(i, np.eye(piece.stop - piece.start, len(weights), piece.start).reshape(-1, *self.shapes[i]))
            pieces.append([given.marginal(j).reshape(-1, prod(shape)) for j, shape in enumerate(self.shapes)])
        return [np.concatenate(parts) for parts in zip(*pieces, strict=True)]

    def set_tables(self, tables: Mapping[str, Array]) -> None:
        factors = list(self.contraction.factors)
        for name, table in tables.items():
            factors[self.places[name]] = table
        self.contraction = Contraction(self.tree, factors)

    def family(self, name: str) -> Array:
        """The marginal of a node and its parents, shaped like its table."""
        return self.contraction.marginal(self.places[name])


class DenseProduct:
    """Works like `TreeProduct` on fixed tables, from the joint of all the scopes' variables."""

    def __init__(self, nodes: Sequence[Node], scopes: Sequence[Scope], union: Scope) -> None:
        self.nodes, self.scopes = nodes, scopes
        joint = TreeProduct(nodes, [union]).contraction.marginal(0)
        possible = np.nonzero(joint)
        axes = [[union.index(name) for name in scope] for scope in scopes]
        shapes = [[joint.shape[axis] for axis in some] for some in axes]
        self.sizes = [prod(shape) for shape in shapes]
        self.indices = [
            np.ravel_multi_index([possible[axis] for axis in some], shape)
            for some, shape in zip(axes, shapes, strict=True)
        ]
        self.logs = np.zeros((len(scopes) + 1, len(possible[0])))
        self.logs[-1] = np.log(joint[possible])
        self.current: tuple[Array, float] | None = None

    def weigh(self, i: int, logs: Array) -> None:
        self.logs[i] = logs[self.indices[i]]
        self.current = None

    def marginal(self, i: int) -> Array:
        return totals(self.indices[i], self._joint()[0], self.sizes[i])

    def log_total(self) -> float:
        return self._joint()[1]

    def given_each(self, i: int) -> list[Array]:
        marginal = self.marginal(i)[self.indices[i]]
        given = self._joint()[0] / np.where(marginal, marginal, 1)
        return [
            totals(self.indices[i] * size + indices, given, self.sizes[i] * size).reshape(-1, size)
            for indices, size in zip(self.indices, self.sizes, strict=True)
        ]

    def _joint(self) -> tuple[Array, float]:
        if not self.current:
            logs = self.logs.sum(axis=0)
            if (shift := logs.max()) == -np.inf:
                return np.zeros_like(logs), shift
            weights = np.exp(logs - shift)
            total = weights.sum()
            self.current = weights / total, shift + log(total)
        return self.current


Product = TreeProduct | DenseProduct


def product_of(network: Network, scopes: Sequence[Scope]) -> Product:
    """Whichever is quicker, for a fit that leaves the tables alone. Its cost is known before anything is allocated."""
    nodes = ancestors_of(network, scopes)
    union = tuple(dict.fromkeys(name for scope in scopes for name in scope))
    entries = prod(network.sizes(union)) * len(scopes)

    def beats_tree(cost: int) -> bool:
        return cost <= TREE_OVERHEAD or cost <= TREE_OVERHEAD + TREE_PASSES * tree_over(nodes, scopes).multiplications

    if len(union) <= limits.PARENTS and entries <= DENSE_ENTRIES:
        with suppress(TooLarge):
            steps = DENSE_COST * entries
            if beats_tree(steps) and beats_tree(steps + tree_over(nodes, [union]).multiplications):
                return DenseProduct(nodes, scopes, union)
    return TreeProduct(nodes, scopes)
