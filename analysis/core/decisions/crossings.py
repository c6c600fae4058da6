"""How far each entry of a diagram can move before one choice, in one situation, is overtaken by another.

While the later decisions keep their rules, the lead of a choice over a rival is a line in any one entry, whether a
probability or a utility. So one pass of `derivatives.lines` for each rival finds where all the probabilities cross
zero, and the utilities need no pass at all.
"""

from collections.abc import Callable
from math import inf

import numpy as np
from numpy.typing import NDArray

from analysis.core.decisions.rivals import Rival, Rivals
from analysis.core.decisions.varied_numbers import distance, room_of
from analysis.core.derivatives import lines
from analysis.core.refitting import refitted_tables
from networks.core.inference.best_policy import TIE
from networks.core.inference.diagrams import tables_in_expressions, utility_terms, utility_weights
from networks.core.network import Network
from networks.core.node import Array, Kind, Node

SPANS = 100
"""A utility is varied by up to this many times the span of all the utilities."""


class Crossings:
    """For one table, the least steps down and up at which a choice is overtaken. Each array has shape (2, entries)."""

    def __init__(self, node: Node, room: Array) -> None:
        self.node, self.room = node, room
        """How far each entry is varied."""
        self.anywhere = np.full(room.shape, np.inf)
        """In any situation, even one that an earlier decision avoids. Up to here the whole policy stays best."""
        self.arising = np.full(room.shape, np.inf)
        """In a situation that arises under the policy. Beyond here the policy is not the best."""
        self.rivals = np.full(room.shape, None)
        """The `Rival` that overtakes at each step of `arising`."""

    @property
    def distances(self) -> Array:
        """For each entry and side that is sure to have a switch point, the most that its distance can be."""
        ways, positions = cells = np.nonzero(self.arising < self.room)
        values = self.node.table.ravel()[positions]
        return distance(self.node, values, values + (2 * ways - 1) * self.arising[cells])

    def add(self, rivals: list[Rival], leads: Array, slopes: Array, arises: NDArray[np.bool_]) -> None:
        """Take in some rivals. Each trails by its item of `leads`, and gains its row of `slopes` as entries rise."""
        moved = np.flatnonzero(slopes.any(axis=0))  # A situation rules out most rows of a table that it observes.
        for side, gains in enumerate(np.multiply.outer([-1, 1], slopes[:, moved])):
            with np.errstate(over="ignore"):
                steps = np.divide(leads[:, None], gains, out=np.full(gains.shape, np.inf), where=gains > 0)
            self.anywhere[side, moved] = np.minimum(self.anywhere[side, moved], steps.min(axis=0))
            steps[~arises] = np.inf
            (nearer,) = (steps.min(axis=0) < self.arising[side, moved]).nonzero()
            first, entries = steps[:, nearer].argmin(axis=0), moved[nearer]
            self.arising[side, entries], self.rivals[side, entries] = steps[first, nearer], np.array(rivals)[first]


def probability_crossings(
    diagram: Network, rivals: list[Rivals], limit: int, progress: Callable[[str], object] = str
) -> list[Crossings]:
    """The crossings of each table of probabilities that bears on a choice, unless a fit reads it.

    They are complete as far as the nearest `limit` switch points. Rivals that cannot overtake so soon are left out.
    """
    tables = (
        {node.name for node in diagram if node.kind is Kind.CHANCE} - refitted_tables(diagram) - {*diagram.observed}
    )
    found: dict[str, Crossings] = {}
    for some in rivals:
        stake = sum(abs(term.table).max() for term in some.terms)
        for part in some.batches(max(sum(diagram[name].table.size for name in tables), some.cells)):
            if not tables or some.bounds[part.start] > _horizon(list(found.values()), limit):
                break
            progress(f'Finding where the choice for "{diagram[some.decision].label}" switches')
            for name, slopes in _slopes(some, part, tables).items():
                entries = diagram[name].table.ravel()
                # Choices that tie for all values of an entry have a slope of rounding errors, which crosses at once.
                slopes[abs(slopes) * (entries * (1 - entries)) <= TIE * some.reach[part, None] * stake] = 0
                if name not in found:
                    found[name] = Crossings(diagram[name], room_of(diagram[name]))
                found[name].add(some.named(part), some.leads[part], slopes, some.arises[part])
    return list(found.values())


def utility_crossings(diagram: Network, rivals: list[Rivals]) -> list[Crossings]:
    """The crossings of each table of utilities that bears on a choice, unless it feeds an expression."""
    room = SPANS * (sum(float(np.ptp(term.table)) for term in utility_terms(diagram)) or 1.0)
    weights, curved = utility_weights(diagram), tables_in_expressions(diagram)
    found: dict[str, Crossings] = {}
    for some in rivals:
        for term in (term for term in some.terms if term.name in weights and term.name not in curved):
            steps = found.setdefault(term.name, Crossings(diagram[term.name], np.full((2, term.table.size), room)))
            for part in some.batches(term.table.size):
                gains = some.gains_by_entry(term, part)
                gains[abs(gains) <= TIE * some.reach[part, None]] = 0
                steps.add(some.named(part), some.leads[part], weights[term.name] * gains, some.arises[part])
    return list(found.values())


def _slopes(rivals: Rivals, part: slice, tables: set[str]) -> dict[str, Array]:
    """For each table that matters, what each rival gains on the choice as each entry rises."""
    slopes: dict[str, Array] = {}
    for scope, functions in rivals.functions(part):
        found = lines(rivals.plain, {}, scope, functions, tables)
        for name, place in found.entries.places.items():
            slopes[name] = slopes.get(name, 0) + found.slopes[:, place]
    return slopes


def _horizon(tables: list[Crossings], limit: int) -> float:
    """A distance within which there are sure to be `limit` switch points."""
    distances = np.concatenate([np.empty(0), *(table.distances for table in tables)])
    return float(np.partition(distances, limit - 1)[limit - 1]) if len(distances) >= limit else inf
