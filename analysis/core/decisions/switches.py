"""Switch points: the values of single numbers of the source at which a best choice changes.

A choice counts only in a situation that arises under the best policy. Each kind of number has its own way to bracket
a switch point, which `narrowing` then narrows down:

- Most probabilities and utilities are bracketed all at once by `crossings`, which mostly gives the point outright.
- A probability that a fit reads is tried at growing distances, each followed by a refit.
- A number that feeds an expression is bracketed by `expression_brackets`, since the total need not be monotone in it.
- For any other weight, the whole range will do: the total is linear in it, so a choice cannot switch back.
"""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf, log

import numpy as np

from analysis.core.decisions.crossings import Crossings, probability_crossings, utility_crossings
from analysis.core.decisions.expression_brackets import doubts
from analysis.core.decisions.narrowing import Point, Search
from analysis.core.decisions.rivals import Rival, Rivals, rivals_of
from analysis.core.decisions.varied_numbers import Side, distance, numbers_of, room_of
from analysis.core.entries import Entries
from analysis.core.pushback import Pushback
from analysis.core.refitting import refitted_tables, shortlist, source_entries
from groundwork.errors import TooLarge
from groundwork.public import Displayed
from networks.core.inference import Solution
from networks.core.inference.diagrams import tables_in_expressions
from networks.core.network import Network
from networks.core.node import Array, Node
from networks.core.origins import Origin, origins_of
from networks.core.utility_expressions import operands

MOST_NUMBERS = 500
MOST_SPANS, MOST_FACTOR = 100, 101
"""A utility that feeds an expression is varied by up to this many spans of its table, and a weight by this factor."""
REFIT_STEPS = np.log([1.25, 2, 5, 30, 1e3, 1e6]).tolist()
"""The changes in log odds at which a probability that a fit reads is tried."""
ESTIMATED_RIVALS = 64
"""Of each decision, only this many rivals count in choosing which of those probabilities to try."""


@dataclass(frozen=True)
class Switch:
    """The nearest value of one entry, on one side of its present `value`, at which a best choice changes."""

    node: str
    given: dict[str, str]
    outcome: str | None
    """Nothing for a utility or a weight. The rest of a probability's row is scaled in proportion."""
    value: float
    switches_at: float
    is_above: bool
    """Whether the choice changes above that value, or below it."""
    distance: float
    """The change in a probability's log odds, in a utility as a share of its table's span, or in a weight's log."""
    origin: str
    """Where the entry came from, before any fit. Empty for a weight."""
    decision: str
    situation: dict[str, str]
    probability: float
    """How often the situation arises today."""
    choice: str
    becomes: str
    weight_of: str | None = None
    """If the number is a weight in the sum `node`, the utility that it multiplies."""


@dataclass(frozen=True, repr=False)
class Switches(Displayed):
    """The switch points of a diagram's entries, each list with the nearest first."""

    probabilities: list[Switch]
    utilities: list[Switch]
    weights: list[Switch]
    untried: int = 0
    """How many probabilities would each need a refit, and were left out as estimated to be further from a switch."""


def switch_points(
    diagram: Network, solution: Solution, limit: int, progress: Callable[[str], object] = str
) -> Switches:
    """The nearest `limit` switch points of each kind. Probabilities of 0 and 1 are not varied."""
    curved = _sides([diagram[name] for name in sorted(tables_in_expressions(diagram))])
    weighing = _sides([node for node in diagram if node.weights is not None])
    rivals, search = rivals_of(diagram, solution), Search(diagram, solution)
    probabilities, utilities, weights = (_Nearest(search, rivals, limit, progress) for _ in range(3))
    probabilities.check(probability_crossings(diagram, rivals, limit, progress))
    utilities.check(utility_crossings(diagram, rivals))
    utilities.try_in_turn(curved, MOST_SPANS)
    weights.try_in_turn(weighing, log(MOST_FACTOR))
    untried = probabilities.try_with_refits()
    return Switches(probabilities.found, utilities.found, weights.found, untried)


class _Nearest:
    """Collects the nearest switch points of one kind."""

    def __init__(self, search: Search, rivals: list[Rivals], limit: int, progress: Callable[[str], object]) -> None:
        self.search, self.rivals, self.limit, self.progress = search, rivals, limit, progress
        self.found: list[Switch] = []

    @property
    def horizon(self) -> float:
        """The distance beyond which no other is wanted."""
        return self.found[-1].distance if len(self.found) == self.limit else inf

    def check(self, tables: Iterable[Crossings]) -> None:
        """Narrows down the brackets of these tables, the nearest first."""
        for least, side, near, far, rival in _brackets(tables):
            if self.horizon <= least:
                break
            self.progress("Checking the nearest switch points")
            self._add(side, self.search.between(side, near, far, rival))

    def try_in_turn(self, sides: list[Side], most: float) -> None:
        """For weights, and utilities that feed an expression, each up to the distance `most`."""
        diagram, decisions = self.search.diagram, list(self.search.solution.policies)
        feeding = operands(diagram)
        for side in sides:
            self.progress("Trying weights, and utilities that feed an expression")
            if side.node.name in feeding:
                brackets = doubts(diagram, decisions, self.rivals, side, min(most, self.horizon))
            else:
                brackets = iter([(0.0, most)])
            self._add(side, self.search.along(side, brackets))

    def try_with_refits(self) -> int:
        """For the probabilities that a fit reads. Returns how many of those it left out."""
        diagram = self.search.diagram
        entries = source_entries(diagram, refitted_tables(diagram))
        is_varied = np.concatenate([np.empty(0), *(room_of(node)[0] for node in entries.nodes)]) > 0
        positions = shortlist(is_varied, self.limit, lambda: _nearness(diagram, self.rivals, entries))
        for node, row, column in map(entries.at, positions):
            self.progress(f'Changing "{node.label}" and fitting again')
            for side in (Side(node, row * node.width + column, is_above) for is_above in (False, True)):
                steps = sorted({min(step, self.horizon) for step in (0, *REFIT_STEPS)})
                self._add(side, self.search.along(side, pairwise(steps)))
        return int(is_varied.sum()) - len(positions)

    def _add(self, side: Side, point: Point | None) -> None:
        if point:
            insort(self.found, _switch(self.search, side, point), key=lambda switch: switch.distance)
            del self.found[self.limit :]


def _sides(nodes: list[Node]) -> list[Side]:
    if (count := sum(numbers_of(node).size for node in nodes)) > MOST_NUMBERS:
        raise TooLarge(
            "Switch points try in turn each weight of a sum, and each utility that feeds an expression. "
            f"There are {count:,} of one kind here, and the limit is {MOST_NUMBERS:,}."
        )
    return [Side(node, i, way) for node in nodes for i in range(numbers_of(node).size) for way in (False, True)]


_Bracket = tuple[float, Side, float, float, Rival | None]
"""The distance to a bracket, its side, its two ends, and what is known to overtake at the far one."""


def _brackets(tables: Iterable[Crossings]) -> Iterator[_Bracket]:
    """The nearest first."""
    found: list[_Bracket] = []
    for steps in tables:
        ways, positions = cells = np.nonzero(steps.anywhere < steps.room)
        values, signs = steps.node.table.ravel()[positions], 2 * ways - 1
        near, far = (
            values + signs * steps.anywhere[cells],
            values + signs * np.minimum(steps.arising, steps.room)[cells],
        )
        found += zip(
            distance(steps.node, values, near).tolist(),
            (Side(steps.node, i, bool(way)) for i, way in zip(positions.tolist(), ways.tolist(), strict=True)),
            near.tolist(),
            far.tolist(),
            np.where(steps.arising < steps.room, steps.rivals, np.array(None))[cells],
            strict=True,
        )
    return iter(sorted(found, key=lambda bracket: bracket[0]))


def _nearness(diagram: Network, rivals: list[Rivals], entries: Entries) -> Array:
    """For entries that a fit reads, an estimate of the largest share of a lead that a unit of log odds closes."""
    pushback, shares = Pushback(diagram, entries), np.zeros(len(entries.values))
    for some in rivals:
        for part in some.batches(max(len(shares), some.cells), ESTIMATED_RIVALS):
            slopes = np.sum([pushback.derivatives(some.plain, {}, *each) for each in some.functions(part)], axis=0)
            shares = np.maximum(shares, (abs(slopes) / (some.leads[part, None] + 1e-300)).max(axis=0))
    return shares * entries.values * (1 - entries.values)


def _switch(search: Search, side: Side, point: Point) -> Switch:
    (node, position, is_above), (value, rival), solution = side, point, search.solution
    (row, column), is_weight = divmod(position, node.width), node.weights is not None
    outcomes = search.diagram[rival.decision].outcomes
    return Switch(
        node=node.name,
        given={} if is_weight else search.diagram.source.given(node.name, row),
        outcome=node.outcomes[column] if node.outcomes else None,
        value=side.value,
        switches_at=value,
        is_above=is_above,
        distance=float(distance(node, side.value, value)),
        origin="" if is_weight else Origin(int(origins_of(node.origins).flat[position])).label,
        decision=rival.decision,
        situation=solution.network.given(rival.decision, rival.row),
        probability=float(search.reach(solution.policies[rival.decision].observations).flat[rival.row]),
        choice=outcomes[solution.policies[rival.decision].choices.flat[rival.row]],
        becomes=outcomes[rival.outcome],
        weight_of=node.parents[position] if is_weight else None,
    )
