"""The distribution that a fit works on: the ancestors' tables times a weight over each constraint's variables.

Nothing else in the network can affect the constraints, and the full joint is never built. Where the constraints'
variables have few combinations, their joint is computed once for each state of the tables, and every other step is
arithmetic on that.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import log, prod
from operator import attrgetter

import numpy as np
from propcache import cached_property

from groundwork import limits
from groundwork.errors import TooLarge
from integration.core.solvers.segments import Segments
from networks.core.indexed_constraint import TINY, totals
from networks.core.inference import Contraction, PassDown, Passes, Tree, tree_for
from networks.core.network import Network
from networks.core.node import Array, Indices, Node

Scope = tuple[str, ...]

ALL = slice(None)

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
    return sorted(map(network.nodes.__getitem__, names), key=attrgetter("key"))


def tree_over(nodes: Sequence[Node], scopes: Iterable[Scope], plan_quickly: bool = False, rooted: bool = False) -> Tree:
    """A contraction tree whose first factors are over `scopes`, and whose others are the nodes' tables."""
    families = [(*node.parents, node.name) for node in nodes]
    return tree_for([*scopes, *families], {n.name: n.table.shape[-1] for n in nodes}, plan_quickly, rooted=rooted)


def batches(tree: Tree, length: int) -> Iterator[slice]:
    """A long batch in pieces, which are quicker and keep the memory small."""
    step = max(1, BATCH_ENTRIES // tree.entries, min(3, tree.largest_batch - 1))
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


class TreeProduct:
    """The product on a contraction tree. Weights, as logarithms, and marginals are flat arrays over a scope.

    The tables of the nodes `changing` can be set. Their *entries* lie end to end in one array.
    """

    def __init__(
        self, nodes: Sequence[Node], scopes: Sequence[Scope], changing: Sequence[Node] = (), plan_quickly: bool = False
    ) -> None:
        self.nodes, self.scopes, self.changing = nodes, scopes, changing
        self.tree = tree_over(nodes, scopes, plan_quickly)
        self.shapes = self.tree.shapes[: len(scopes)]
        self.contraction = Contraction(self.tree, [*map(np.ones, self.shapes), *(node.table for node in nodes)])
        self.places = {node.name: place for place, node in enumerate(nodes, len(scopes))}
        self.shifts = [0.0] * len(scopes)
        self._changing_places = [self.places[node.name] for node in changing]
        self._tables = Segments([node.table.size for node in changing])
        self._entries = np.concatenate([np.empty(0), *(node.table for node in changing)], axis=None)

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

    def set_entries(self, entries: Array, positions: Indices | slice = ALL) -> None:
        self._entries[positions] = entries
        factors = list(self.contraction.factors)
        for place, span in zip(self._changing_places, self._tables.slices, strict=True):
            factors[place] = self._entries[span].reshape(self.tree.shapes[place])
        self.contraction = Contraction(self.tree, factors)

    def derivatives(self, positions: Indices | slice = ALL) -> Array:
        """Of the logarithm of the total, by the entries."""
        scaled = self.contraction.gradients(self._changing_places)[:, 0]
        scales = np.add.reduceat(scaled * self._entries, self._tables.starts) + TINY
        return scaled[positions] / scales[self._tables.of[positions]]

    def family(self, name: str) -> Array:
        """The marginal of a node and its parents, shaped like its table."""
        return self.contraction.marginal(self.places[name])


class DenseProduct:
    """Works like `TreeProduct`, from the joint of all the scopes' variables, which are `union`.

    Its arrays run over the combinations that the nodes' own tables allow. `possible` has their places in the flat
    joint, and `indices` those in each scope.
    """

    def __init__(
        self, nodes: Sequence[Node], scopes: Sequence[Scope], union: Scope, tree: Tree, changing: Sequence[Node] = ()
    ) -> None:
        self.nodes, self.scopes, self.changing, self.tree = nodes, scopes, changing, tree
        places = {node.name: place for place, node in enumerate(nodes, 1)} if changing else {}
        self.passes = Passes(tree, [node.table for node in nodes], [places[node.name] for node in changing])
        (self.possible,) = self.passes.joint.nonzero()
        outcomes = dict(zip(union, np.unravel_index(self.possible, tree.shapes[0]), strict=True))
        widths = dict(zip(union, tree.shapes[0], strict=True))
        self.indices: list[Indices] = []
        self.sizes: list[int] = []
        for first, *others in scopes:
            index, size = outcomes[first], widths[first]
            for name in others:
                index, size = index * widths[name] + outcomes[name], size * widths[name]
            self.indices.append(index)
            self.sizes.append(size)
        self.logs = list(map(np.zeros, self.sizes))
        self._prior = self.passes.joint[self.possible]
        self._current: Array | None = self._prior.copy()
        self._log_total: float | None = None

    def weigh(self, i: int, logs: Array, ratios: Array | None = None) -> None:
        """Set the weights over scope i.

        Given their `ratios` to the old ones, the joint is updated and not made afresh.
        """
        self.logs[i], self._log_total = logs.copy(), None
        if ratios is None:
            self._current = None
        elif self._current is not None:
            self._current *= ratios[self.indices[i]]
            self._current /= np.add.reduce(self._current) + TINY

    def marginal(self, i: int) -> Array:
        return totals(self.indices[i], self.joint(), self.sizes[i])

    def log_total(self) -> float:
        return self._afresh()[1] if self._log_total is None else self._log_total

    def set_entries(self, entries: Array, positions: Indices | slice = ALL) -> None:
        self.passes.entries[self.passes.positions[positions]] = entries
        self.passes.pass_up()
        self._prior, self._current, self._log_total = self.passes.joint[self.possible], None, None

    def derivatives(self, positions: Indices | slice = ALL) -> Array:
        self._pass_down.weights[self.possible, 0] = self.weights()
        return self._pass_down.run().take(self.passes.positions[positions])

    def weights(self) -> Array:
        """What multiplies the tables' own joint to give `joint`."""
        return self.joint() / (self._prior + TINY)

    @cached_property
    def _pass_down(self) -> PassDown:
        return self.passes.pass_down(1)

    def later_given(self, i: int, combinations: Indices) -> Array:
        marginal, width = self.marginal(i)[self.indices[i]], self.sizes[i]
        given = self.joint() / np.where(marginal, marginal, 1)
        tables = [
            totals(indices * width + self.indices[i], given, size * width).reshape(size, width)[:, combinations]
            for indices, size in zip(self.indices[i + 1 :], self.sizes[i + 1 :], strict=True)
        ]
        return np.vstack(tables)

    def joint(self) -> Array:
        return self._afresh()[0] if self._current is None else self._current

    @np.errstate(divide="ignore")
    def _afresh(self) -> tuple[Array, float]:
        """The joint and its log total, which are also kept."""
        logs = sum(map(np.ndarray.take, self.logs, self.indices), np.log(self._prior))
        if (shift := logs.max()) == -np.inf:
            return np.zeros_like(logs), shift
        weights = np.exp(logs - shift)
        total = np.add.reduce(weights)
        self._current, self._log_total = weights / total, shift + log(total)
        return self._current, self._log_total


Product = TreeProduct | DenseProduct


def product_of(network: Network, scopes: Sequence[Scope], changing: Sequence[Node] = ()) -> Product:
    """The quicker kind of product, chosen before anything is allocated."""
    nodes, union = ancestors_of(network, scopes), _union(network, scopes)
    entries = prod(network.sizes(union)) * len(scopes)

    def beats_tree(cost: int) -> bool:
        spare = cost - TREE_OVERHEAD
        return spare <= 0 or spare <= TREE_PASSES * tree_over(nodes, scopes, plan_quickly=True).multiplications

    if len(union) <= limits.PARENTS and entries <= DENSE_ENTRIES and beats_tree(DENSE_COST * entries):
        with suppress(TooLarge):
            tree = tree_over(nodes, [union], plan_quickly=True, rooted=True)
            has_room = not changing or tree.largest_batch > 1  # for the passes down
            if has_room and beats_tree(DENSE_COST * entries + tree.multiplications):
                return DenseProduct(nodes, scopes, union, tree, changing)
    return TreeProduct(nodes, scopes, changing, plan_quickly=True)


def _union(network: Network, scopes: Iterable[Scope]) -> Scope:
    """In the order of their keys, so that one plan serves however the scopes are arranged."""
    return tuple(sorted({name for scope in scopes for name in scope}, key=lambda name: network.nodes[name].key))
