"""A tornado of whole tables: how far a target's probability goes when all the rows of one table move together.

Each row moves one entry within its range. No term of a sum over the joint distribution holds two rows of one table, so
the probability is a ratio of two functions that are linear in all those moves. Dinkelbach's method finds its extremes
exactly: given the best ratio so far, each row can choose its move alone.

For a table whose changes have to be tried, each row takes the move that does most alone, and the whole table is then
tried. So its bar is one that can be reached, though another combination might go further.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from analysis.core.entries import Entries, highest, with_entries
from analysis.core.ranges import Ranges, Spans
from analysis.core.steepest_entries import checked_limit
from analysis.core.variation import Swing, Variation
from networks.core.inference import Evidence
from networks.core.inference.queries import Order
from networks.core.network import Network
from networks.core.node import Array, Indices

TRIED_FOR_EACH = 2
"""This many whole tables are tried for each bar that is wanted."""


@dataclass(frozen=True)
class TableBar:
    """A node, and the lowest and highest probability of the target that the rows of its table lead to."""

    node: str
    lowest: float
    highest: float

    @property
    def swing(self) -> float:
        return self.highest - self.lowest


@dataclass(frozen=True)
class TableTornado:
    probability: float
    bars: list[TableBar]
    """The widest first."""
    untried: int
    """How many entries would each need a refit or a new policy, and had their moves chosen by an estimate instead."""


def table_tornado(
    network: Network,
    node: str,
    outcome: str,
    evidence: Evidence | None = None,
    limit: int = 15,
    order: Order = None,
    odds: float = 2,
    margin: float = 0,
    ranges: Ranges | None = None,
    progress: Callable[[str], object] = str,
) -> TableTornado:
    """The tables that move P(node = outcome | evidence) most. The arguments are those of `tornado`."""
    checked_limit(limit)
    variation = Variation(network, node, outcome, evidence, order, ranges or {}, odds, margin)
    return widest_tables(variation, limit, progress)


def widest_tables(variation: Variation, limit: int, progress: Callable[[str], object] = str) -> TableTornado:
    bars, (swings, untried) = list(_from_curves(variation)), variation.trials(limit, progress)
    if spans := variation.by_trials:
        bars += _from_trials(variation, spans, swings, untried > 0, limit, progress)
    bars = sorted((bar for bar in bars if bar.swing > variation.noise(bar.node)), key=lambda bar: -bar.swing)
    return TableTornado(variation.probability, bars[:limit], untried)


def _from_curves(variation: Variation) -> Iterator[TableBar]:
    (entries, low, high, _), found = variation.by_curves, variation.curves
    if not entries.nodes:
        return
    moves = np.array([low, high]) - entries.values

    def furthest(sign: int) -> list[float]:
        """For each table, the greatest value of sum(moves * slopes) / (1 + sum(moves * evidence slopes))."""
        rises, shares = sign * moves * found.derivatives, moves * found.lines.evidence_slopes
        best = np.zeros(len(entries.nodes))
        while True:
            chosen = np.zeros(moves.shape)
            chosen[_best_moves(entries, rises - entries.spread(best) * shares)] = 1
            rise, share = (entries.table_sums((chosen * each).sum(axis=0)) for each in (rises, shares))
            ratios = rise / np.where(1 + share > 1e-12, 1 + share, np.inf)
            if not (ratios > best * (1 + 1e-12)).any():
                return np.clip(found.probability + sign * best, 0, 1).tolist()
            best = np.maximum(best, ratios)

    yield from map(TableBar, entries.places, furthest(-1), furthest(1))


def _from_trials(
    variation: Variation,
    spans: Spans,
    swings: list[Swing],
    needs_estimate: bool,
    limit: int,
    progress: Callable[[str], object],
) -> Iterator[TableBar]:
    entries, now, ends = spans.entries, variation.probability, np.array([spans.low, spans.high])
    alone, is_known = np.zeros(ends.shape), np.zeros(len(entries.values), bool)
    if needs_estimate:
        alone = (ends - entries.values) * variation.estimated_slopes * spans.is_varied
    for position, low, high, at_low, at_high in swings:
        ends[:, position], alone[:, position], is_known[position] = (low, high), (at_low - now, at_high - now), True
    moves, promise = [_best_moves(entries, sign * alone) for sign in (-1, 1)], np.zeros(len(entries.values))
    for ways, positions in moves:
        promise[positions] += abs(alone[ways, positions])
    places = list(entries.places.values())
    for table in highest(entries.table_sums(promise), TRIED_FOR_EACH * limit).tolist():
        node, place = entries.nodes[table], places[table]
        progress(f'Trying the whole table of "{node.label}"')
        reached = [now, *(now + alone[:, place][:, is_known[place]]).ravel().tolist()]
        for ways, positions in moves:
            if (own := (place.start <= positions) & (positions < place.stop)).sum():
                rows, columns = np.divmod(positions[own] - place.start, node.width)
                found = variation.after(with_entries(node, rows, columns, ends[ways[own], positions[own]]))
                reached.append(now if found is None else found)
        yield TableBar(node.name, min(reached), max(reached))


def _best_moves(entries: Entries, gains: Array) -> tuple[Indices, Indices]:
    """Indices into `gains`, whose shape is (2 ends, entries), of the greatest in each row that has one above 0."""
    positions = entries.first_highest(greatest := gains.max(axis=0))
    positions = positions[greatest[positions] > 0]
    return gains[:, positions].argmax(axis=0), positions
