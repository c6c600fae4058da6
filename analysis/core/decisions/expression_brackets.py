"""Finds where a number that feeds an expression may switch a choice, even one that soon switches back.

Under one policy, each lead is a sum of utilities with fixed weights. So bounds on the utilities over a stretch of the
number's range bound every lead there. A stretch in which no lead can be negative is cleared, and any other is split,
until the first place is found at which one is. If that choice is in a situation that the policy avoids, the search
goes on from there with the new policy.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from analysis.core.decisions.intervals import Interval, bounds_of, exactly, product, total
from analysis.core.decisions.rivals import BATCH_ENTRIES, Rivals, rivals_of
from analysis.core.decisions.varied_numbers import Side, numbers_of
from networks.core.folding import aligned
from networks.core.inference import solve
from networks.core.network import Network
from networks.core.node import Array, Node

STEPS = np.geomspace(1 / 64, 100, 14).tolist()
"""The distances at which the range is first cut."""
PARTS = 8
MOST_STRETCHES = 32
"""Of those that are not cleared, only this many are split further: the ones with the lowest bounds."""
SHORTEST = 1e-9
MOST_POLICIES = 100
"""After this many changes in avoided situations, the rest of the range is only tried at the `STEPS`."""


def doubts(
    diagram: Network, order: Sequence[str], rivals: list[Rivals], side: Side, most: float
) -> Iterator[tuple[float, float]]:
    """Pairs of distances up to `most`, the nearest first, between which some choice changes or an expression fails."""
    start = 0.0
    for _ in range(MOST_POLICIES):
        if not (found := _first_loss(_LeastLead(diagram, rivals, side), _cuts(start, most))):
            return
        yield found
        changed = diagram.with_nodes([side.varied(float(side.at(start := found[1])))])
        rivals = rivals_of(changed, solve(changed, order))
    yield from pairwise(_cuts(start, most))


def _cuts(start: float, end: float) -> list[float]:
    return [start, *(step for step in STEPS if start < step < end), end]


def _first_loss(least_lead: Callable[[Array, Array], Array], cuts: list[float]) -> tuple[float, float] | None:
    """The first of the shortest stretches at whose end a lead is negative."""
    starts, ends, found = np.array(cuts[:-1]), np.array(cuts[1:]), None
    while len(starts):
        bounds, at_ends = np.split(least_lead(np.append(starts, ends), np.append(ends, ends)), 2)
        if (at_ends < 0).any():
            first = int((at_ends < 0).argmax())
            found, bounds = (float(starts[first]), float(ends[first])), np.append(bounds[:first], -np.inf)
        lowest = np.sort(np.argsort(bounds, kind="stable")[:MOST_STRETCHES])
        kept = lowest[(bounds[lowest] < 0) & (ends[lowest] - starts[lowest] > SHORTEST)]
        edges = np.linspace(starts[kept], ends[kept], PARTS + 1, axis=1)
        starts, ends = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    return found


class _LeastLead:
    """Gives a bound below every lead while the number is between two distances, for many pairs of them at once."""

    def __init__(self, diagram: Network, rivals: list[Rivals], side: Side) -> None:
        self.diagram, self.rivals, self.side = diagram, rivals, side
        self.terms = {term.name: term for some in rivals for term in some.terms}

    @np.errstate(all="ignore")
    def __call__(self, starts: Array, ends: Array) -> Array:
        values = np.sort([self.side.at(starts), self.side.at(ends)], axis=0)
        size = max(1, BATCH_ENTRIES // max((PARTS * some.cells for some in self.rivals), default=1))
        least = np.full(len(starts), np.inf)
        for part in (slice(start, start + size) for start in range(0, len(starts), size)):
            terms = {name: self._term(term, Interval(*values[:, part])) for name, term in self.terms.items()}
            for some in self.rivals:
                least[part] = np.minimum(least[part], some.least_lead(terms))
        return np.nan_to_num(least, nan=np.finfo(float).min)

    def _term(self, term: Node, number: Interval) -> Interval:
        """Bounds on the table of one term of the total, with its weight."""
        number = Interval(*(end.reshape(-1, *[1] * len(term.parents)) for end in number))
        node = self.diagram[term.name]
        found = product(self._weight(node, number), self._value(node, term.parents, number))
        shape = np.broadcast_shapes(found.low.shape, (1, *term.table.shape[:-1]))
        return Interval(*(np.broadcast_to(end, shape) for end in found))

    def _weight(self, node: Node, number: Interval) -> Interval:
        """The weight with which a utility is added to the total, through the sums that it feeds."""
        if not (children := [self.diagram[name] for name in self.diagram.children[node.name]]):
            return exactly(np.ones(()))
        return total(
            [
                product(self._weight(child, number), self._weights_in(child, number)[child.parents.index(node.name)])
                for child in children
                if child.weights is not None
            ]
        )

    def _value(self, node: Node, scope: tuple[str, ...], number: Interval) -> Interval:
        if node.has_table:
            table = aligned(node.table[..., 0], node.parents, scope)
            if node.name != self.side.node.name:
                return exactly(table)
            is_number = np.arange(node.table.size).reshape(node.table.shape[:-1]) == self.side.position
            return Interval(*(np.where(aligned(is_number, node.parents, scope), end, table) for end in number))
        values = [self._value(self.diagram[parent], scope, number) for parent in node.parents]
        if node.expression:
            return bounds_of(node.expression, {f"x{i}": value for i, value in enumerate(values)})
        return total(list(map(product, self._weights_in(node, number), values)))

    def _weights_in(self, node: Node, number: Interval) -> list[Interval]:
        place = self.side.position if node.name == self.side.node.name else None
        return [number if i == place else exactly(np.array(weight)) for i, weight in enumerate(numbers_of(node))]
