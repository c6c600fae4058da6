"""Decides by a linear program whether any distribution that the network's zeros allow meets the constraints.

The unknowns are a table for each *bag* of variables, and bags must agree where they
overlap. Every distribution gives such tables, so whatever the bags are, a program with no solution is a proof.
The converse holds too when the bags form a junction tree of the constraints and of the tables that have zeros.

The tables are not normalised. Each stated row must weigh at least 1 instead, which rules out the cheap way of
meeting a row by making its condition impossible. The program minimises the slack s in

    |Q(y, z) - R(y given z) Q(z)| <= tolerance Q(z) + s.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, combinations
from math import prod
from typing import Any

import networkx as nx
import numpy as np
import scipy

from groundwork.errors import TooLarge
from integration.core.solvers.product import Scope, ancestors_of
from networks.core.indexed_constraint import IndexedConstraint
from networks.core.inference import joint
from networks.core.network import Network
from networks.core.node import Array, Indices

BAG_ENTRIES = 200_000
SOLVER_SECONDS = 60
NOISE = 1e-9


@dataclass(frozen=True)
class Solution:
    slack: float
    """Above zero only if the dual solution proves that it has to be."""
    masses: list[Array]
    """For each constraint, shaped like its `wanted`."""
    blame: list[Array]
    """For each constraint's cells, how much the slack depends on them."""
    row_blame: list[Array]


class Program:
    """The linear program for some constraints over some bags of variables."""

    def __init__(
        self, network: Network, constraints: Sequence[IndexedConstraint], bags: Sequence[Scope], zeros: bool = True
    ) -> None:
        self.network, self.constraints, self.bags = network, constraints, bags
        self.possible = [np.nonzero(joint(network, bag) if zeros else np.ones(network.sizes(bag))) for bag in bags]
        self.starts = list(accumulate((len(axes[0]) for axes in self.possible), initial=0))
        self.wanted = np.concatenate([constraint.wanted.ravel() for constraint in constraints])
        widths = [constraint.wanted.shape[1] for constraint in constraints for _ in constraint.wanted]
        self.rows = _summing(np.repeat(np.arange(len(widths)), widths), len(widths))
        sparse = scipy.sparse
        cells = sparse.vstack([self._cells(constraint) for constraint in constraints])
        agreement = sparse.vstack([sparse.csr_array((0, self.starts[-1])), *self._agreements()])
        # The columns are the bags' entries, the cells' masses, the rows' masses and the slack.
        self.equalities: Any = sparse.block_array(
            [
                [agreement, None, None, sparse.csr_array((agreement.shape[0], 1))],
                [cells, -sparse.eye_array(len(self.wanted)), None, None],
                [None, self.rows, -sparse.eye_array(len(widths)), None],
            ]
        )

    def solve(self, tolerance: float, evenly: bool = False) -> Solution | None:
        """Solve the program, or return None if the solver gives up.

        `evenly` allows no slack, and makes the least likely stated row as likely as it can be.
        """
        sparse, entries, cells = scipy.sparse, self.starts[-1], len(self.wanted)
        unused, slack = sparse.csr_array((cells, entries)), sparse.csr_array(np.ones((cells, 1)))
        bands: Any = sparse.block_array(
            [
                [
                    unused,
                    sign * sparse.eye_array(cells),
                    self.rows.T * -(sign * self.wanted[:, None] + tolerance),
                    -slack,
                ]
                for sign in (1, -1)
            ]
        )
        cost, bounds = np.zeros(bands.shape[1]), np.full((bands.shape[1], 2), [0, np.inf])
        cost[-1], bounds[entries + cells : -1, 0] = 1, 1
        if evenly:
            cost[:entries], bounds[-1] = 1, 0
        options: Any = {
            "primal_feasibility_tolerance": 1e-10,
            "dual_feasibility_tolerance": 1e-10,
            "time_limit": SOLVER_SECONDS,
        }
        zeros = np.zeros(self.equalities.shape[0])
        found: Any = scipy.optimize.linprog(
            cost, bands, np.zeros(2 * cells), self.equalities, zeros, bounds.tolist(), options=options
        )
        if not found.success:
            return None
        # The solver drops tiny coefficients and stops within its tolerances, so the proof is checked here. A flaw
        # in it counts in proportion to the total weight, which only joint constraints keep at one.
        duals = np.minimum(found.ineqlin.marginals, 0)
        reduced = cost - bands.T @ duals - self.equalities.T @ found.eqlin.marginals
        flaw = 1e-10 if all(constraint.is_joint for constraint in self.constraints) else 1e-13
        proven = not evenly and reduced.min() >= -flaw and found.fun > NOISE
        row_ends = np.cumsum([len(constraint.wanted) for constraint in self.constraints])[:-1]
        return Solution(
            found.fun if proven else 0.0,
            self._each(np.maximum(found.x[entries : entries + cells], 0)),
            self._each(-duals[:cells] - duals[cells:]),
            np.split(reduced[entries + cells : -1], row_ends),
        )

    def _each(self, cells: Array) -> list[Array]:
        parts = np.split(cells, np.cumsum([constraint.wanted.size for constraint in self.constraints])[:-1])
        return [part.reshape(constraint.wanted.shape) for part, constraint in zip(parts, self.constraints, strict=True)]

    def _cells(self, constraint: IndexedConstraint) -> Any:
        bag = next(i for i, bag in enumerate(self.bags) if set(constraint.scope) <= set(bag))
        return _summing(constraint.cell_of, constraint.wanted.size + 1)[:-1] @ self._marginal(bag, constraint.scope)

    def _agreements(self) -> Iterator[Any]:
        overlaps = {frozenset(a) & frozenset(b) for a, b in combinations(self.bags, 2)}
        for shared in sorted(tuple(sorted(overlap)) for overlap in overlaps if overlap):
            first, *others = (self._marginal(i, shared) for i, bag in enumerate(self.bags) if set(shared) <= set(bag))
            yield from (first - other for other in others)

    def _marginal(self, i: int, scope: Scope) -> Any:
        """The matrix that sums bag i's entries to a table over `scope`."""
        shape = self.network.sizes(scope)
        index = np.ravel_multi_index([self.possible[i][self.bags[i].index(name)] for name in scope], shape)
        columns = np.arange(self.starts[i], self.starts[i + 1])
        return scipy.sparse.csr_array((np.ones(len(index)), (index, columns)), (prod(shape), self.starts[-1]))


def programs(network: Network, constraints: Sequence[IndexedConstraint]) -> Iterator[Program]:
    """The programs to try, from the cheapest to the one that is exact, leaving out those that are too large."""

    def size(bags: list[Scope]) -> int:
        return sum(prod(network.sizes(bag)) for bag in bags)

    scopes = [constraint.scope for constraint in constraints]
    choices = [_largest(scopes), _junction_tree(scopes)]
    if with_zeros := [(*n.parents, n.name) for n in ancestors_of(network, scopes) if not n.table.all()]:
        union = [tuple(sorted({name for scope in scopes for name in scope}))]
        choices.append(
            union if size(union) <= BAG_ENTRIES // 10 else min(union, _junction_tree(scopes + with_zeros), key=size)
        )
    for i, bags in enumerate(choices):
        if bags not in choices[:i] and size(bags) <= BAG_ENTRIES:
            with suppress(TooLarge):
                yield Program(network, constraints, bags)


def _junction_tree(scopes: Sequence[Scope]) -> list[Scope]:
    graph: nx.Graph = nx.Graph()
    for scope in scopes:
        graph.add_nodes_from(scope)
        graph.add_edges_from(combinations(scope, 2))
    numbered = nx.convert_node_labels_to_integers(graph)  # Sets of numbers have the same order in every process.
    _, tree = nx.approximation.treewidth_min_fill_in(numbered)
    names = list(graph)
    return _largest([tuple(names[i] for i in bag) for bag in tree])


def _largest(scopes: Sequence[Scope]) -> list[Scope]:
    sets = set(map(frozenset, scopes))
    return sorted(tuple(sorted(scope)) for scope in sets if not any(scope < other for other in sets))


def _summing(group_of: Indices, groups: int) -> Any:
    """The matrix that adds up the entries of each group."""
    count = len(group_of)
    return scipy.sparse.csr_array((np.ones(count), (group_of, np.arange(count))), (groups, count))
