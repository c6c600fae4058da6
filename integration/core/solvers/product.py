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
from integration.core.solvers.segments import Segments
from networks.core.indexed_constraint import TINY, Indices, totals
from networks.core.inference import Contraction, Tree, tree_for
from networks.core.network import Network
from networks.core.node import Array, Node

Scope = tuple[str, ...]

DENSE_ENTRIES = 500_000
"""The most combinations times weights to hold as one table."""
# What a typical fit costs, in the time of one multiplication: for each of those entries, or else on a tree.
DENSE_COST = 60
TREE_OVERHEAD = 4_000_000
TREE_PASSES = 20
BATCH_ENTRIES = 3_000_000


def ancestors_of(network: Network, scopes: Iterable[Scope]) -> list[Node]:
    """The scopes' nodes and their ancestors, sorted by key so that no bit depends on their names or order."""
    names = network.ancestors(name for scope in scopes for name in scope)
    return sorted((network.nodes[name] for name in names), key=lambda node: node.key)


def tree_over(nodes: Sequence[Node], scopes: Iterable[Scope], plan_quickly: bool = False) -> Tree:
    """A contraction tree whose first factors are over `scopes`, and whose others are the nodes' tables."""
    return tree_for([*scopes, *((*n.parents, n.name) for n in nodes)], {n.name: n.width for n in nodes}, plan_quickly)


def batches(tree: Tree, length: int) -> Iterator[slice]:
    """A long batch in pieces, which are quicker and keep the memory small. Each has the cost of one member more."""
    step = max(1, BATCH_ENTRIES // tree.entries, min(3, tree.largest_batch - 1))
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


class TreeProduct:
    """The product on a contraction tree. Weights, as logarithms, and marginals are flat arrays over a scope."""

    def __init__(self, nodes: Sequence[Node], scopes: Sequence[Scope], plan_quickly: bool = False) -> None:
        self.nodes, self.scopes = nodes, scopes
        self.tree = tree_over(nodes, scopes, plan_quickly)
        self.shapes = self.tree.shapes[: len(scopes)]
        self.contraction = Contraction(self.tree, [*map(np.ones, self.shapes), *(node.table for node in nodes)])
        self.places = {node.name: place for place, node in enumerate(nodes, len(scopes))}
        self.shifts = [0.0] * len(scopes)

    def weigh(self, i: int, logs: Array, _ratios: Array | None = None) -> None:
        self.shifts[i] = logs.max()
        self.contraction.replace(i, np.exp(logs - self.shifts[i]).reshape(self.shapes[i]))

    def marginal(self, i: int) -> Array:
        return self.contraction.marginal(i).ravel()

    def log_total(self) -> float:
        return float(self.contraction.log_total()) + sum(self.shifts)

    def later_given(self, i: int, combinations: Indices) -> Array:
        """The marginals of the scopes after i, end to end, with a column given each combination of scope i."""
        later, factors = range(i + 1, len(self.scopes)), self.contraction.factors
        weights = np.concatenate([factors[j] for j in later], axis=None)[:, None]
        pieces = []
        for piece in batches(self.tree, len(combinations)):
            given = self.contraction.copy()
            findings = combinations[piece, None] == np.arange(factors[i].size)
            given.replace(i, findings.astype(float).reshape(-1, *self.shapes[i]))
            pieces.append(weights * given.gradients(later))
        masses = np.hstack(pieces)
        sums = Segments([factors[j].size for j in later]).sums(masses)
        return masses / np.where(sums, sums, 1)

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

    def __init__(self, nodes: Sequence[Node], scopes: Sequence[Scope], union: Scope, tree: Tree) -> None:
        self.nodes, self.scopes = nodes, scopes
        joint = Contraction(tree, [np.ones(tree.shapes[0]), *(node.table for node in nodes)]).gradient(0)
        possible = joint.nonzero()
        axes = [[union.index(name) for name in scope] for scope in scopes]
        shapes = [[joint.shape[axis] for axis in some] for some in axes]
        self.sizes = [prod(shape) for shape in shapes]
        self.indices = [
            np.ravel_multi_index([possible[axis] for axis in some], shape)
            for some, shape in zip(axes, shapes, strict=True)
        ]
        self.logs = list(map(np.zeros, self.sizes))
        self.current: Array | None = joint[possible]
        self.prior = np.log(self.current)

    def weigh(self, i: int, logs: Array, ratios: Array | None = None) -> None:
        """Set the weights over scope i.

        Given their `ratios` to the old ones, the joint is updated and not made afresh.
        """
        self.logs[i] = logs.copy()
        if ratios is None:
            self.current = None
        elif self.current is not None:
            self.current *= ratios[self.indices[i]]
            self.current /= np.add.reduce(self.current) + TINY

    def marginal(self, i: int) -> Array:
        return totals(self.indices[i], self._joint(), self.sizes[i])

    def log_total(self) -> float:
        return self._afresh()[1]

    def later_given(self, i: int, combinations: Indices) -> Array:
        marginal, width = self.marginal(i)[self.indices[i]], self.sizes[i]
        given = self._joint() / np.where(marginal, marginal, 1)
        tables = [
            totals(indices * width + self.indices[i], given, size * width).reshape(size, width)[:, combinations]
            for indices, size in zip(self.indices[i + 1 :], self.sizes[i + 1 :], strict=True)
        ]
        return np.vstack(tables)

    def _joint(self) -> Array:
        if self.current is None:
            self.current = self._afresh()[0]
        return self.current

    def _afresh(self) -> tuple[Array, float]:
        """The joint and its log total."""
        logs = sum(map(np.ndarray.take, self.logs, self.indices), self.prior)
        if (shift := logs.max()) == -np.inf:
            return np.zeros_like(logs), shift
        weights = np.exp(logs - shift)
        total = weights.sum()
        return weights / total, shift + log(total)


Product = TreeProduct | DenseProduct


def product_of(network: Network, scopes: Sequence[Scope]) -> Product:
    """The quicker kind of product for a fit that leaves the tables alone, chosen before anything is allocated."""
    nodes = ancestors_of(network, scopes)
    union = tuple(dict.fromkeys(name for scope in scopes for name in scope))
    entries = prod(network.sizes(union)) * len(scopes)

    def beats_tree(cost: int) -> bool:
        spare = cost - TREE_OVERHEAD
        return spare <= 0 or spare <= TREE_PASSES * tree_over(nodes, scopes, plan_quickly=True).multiplications

    if len(union) <= limits.PARENTS and entries <= DENSE_ENTRIES and beats_tree(DENSE_COST * entries):
        with suppress(TooLarge):
            tree = tree_over(nodes, [union], plan_quickly=True)
            if beats_tree(DENSE_COST * entries + tree.multiplications):
                return DenseProduct(nodes, scopes, union, tree)
    return TreeProduct(nodes, scopes, plan_quickly=True)
