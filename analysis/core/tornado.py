"""A tornado: how far a target's probability swings as each entry runs over its plausible range, the widest first.

The entries of a row move each other, and the row is what an expert is asked for, so each row gets one bar: that of its
entry with the widest swing. Each end of a bar is what a query gives once that change has been made in the source.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.core.ranges import Ranges, Spans
from analysis.core.steepest_entries import checked_limit
from analysis.core.variation import ROUNDING, Swing, Variation
from networks.core.inference import Evidence
from networks.core.inference.queries import Order
from networks.core.network import Network
from networks.core.origins import Origin, origins_of

DOUBTFUL = {origin.label for origin in (Origin.IMPORTED, Origin.ESTIMATED, Origin.ACCEPTED_FILLER)}
"""The origins of entries that nobody here has vouched for."""
MATTERS = 0.1
"""A row matters if its swing is at least this share of the widest."""


@dataclass(frozen=True)
class TornadoBar:
    """An entry, its range, and the target's probability at each end of that."""

    node: str
    given: dict[str, str]
    outcome: str
    value: float
    """In the source, before any fit."""
    derivative: float
    """If a refit follows a change of the entry, this is the mean slope over the range."""
    low: float
    high: float
    at_low: float
    at_high: float
    is_stated: bool
    """Whether experts gave the range."""
    origin: str
    """Of the entry in the source, before any fit."""
    is_fitted: bool
    """Whether a fit to constraints moved the entry."""

    @property
    def swing(self) -> float:
        return abs(self.at_high - self.at_low)


@dataclass(frozen=True)
class Tornado:
    probability: float
    bars: list[TornadoBar]
    """The widest first, and one for a row at most."""
    untried: int = 0
    """How many entries would each need a refit or a new policy, and were left out as estimated to matter less."""

    @property
    def doubtful(self) -> list[TornadoBar]:
        """The bars that matter and whose entries were only imported, estimated or filled in."""
        return [bar for bar in self.bars if bar.origin in DOUBTFUL and bar.swing >= MATTERS * self.bars[0].swing]


def tornado(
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
) -> Tornado:
    """The rows that move P(node = outcome | evidence) most.

    In a row that has none of the experts' `ranges`, an entry's odds are divided and multiplied by `odds`, and it
    moves by at least `margin` either way.
    """
    checked_limit(limit)
    return widest_rows(Variation(network, node, outcome, evidence, order, ranges or {}, odds, margin), limit, progress)


def widest_rows(variation: Variation, limit: int, progress: Callable[[str], object] = str) -> Tornado:
    bars, (swings, untried) = _from_curves(variation, limit), variation.trials(limit, progress)
    if spans := variation.by_trials:
        bars = _widest_of_rows(bars + _from_trials(variation, spans, swings))[:limit]
    return Tornado(variation.probability, bars, untried)


def _from_curves(variation: Variation, limit: int) -> list[TornadoBar]:
    """A curve never turns, so its extremes are at the ends of the range."""
    found, (entries, low, high, _) = variation.curves, (spans := variation.by_curves)
    at_low, at_high = found.at(low), found.at(high)
    swings = abs(at_high - at_low)
    scores = np.where(swings > ROUNDING * found.probability, swings / swings.max(initial=1e-300), 0)
    return [
        _bar(variation.network, spans, Swing(i, low[i], high[i], at_low[i], at_high[i]), found.derivatives[i])
        for i in entries.best_of_rows(scores, limit)
    ]


def _from_trials(variation: Variation, spans: Spans, swings: list[Swing]) -> list[TornadoBar]:
    slopes, bars = variation.curves.lines.entries.as_tables(variation.curves.derivatives[None]), []
    for swing in swings:
        (node, row, column), rise = spans.entries.at(swing.position), swing.at_high - swing.at_low
        if abs(rise) > variation.noise(node.name):
            if node.name in variation.refitted:
                slope = rise / (swing.high - swing.low)
            else:
                slope = slopes[node.name].flat[row * node.width + column] if node.name in slopes else 0
            bars.append(_bar(variation.network, spans, swing, slope))
    return bars


def _bar(network: Network, spans: Spans, swing: Swing, derivative: float) -> TornadoBar:
    table, given, outcome = spans.entries.named(swing.position)
    source, row, column = network.source[table.name], network.source.row_of(table.name, given), table.index(outcome)
    fitted = network[table.name].table.reshape(len(source.rows), -1, source.width)  # A fit may add parents at the end.
    return TornadoBar(
        node=table.name,
        given=given,
        outcome=outcome,
        value=float(source.rows[row, column]),
        derivative=float(derivative),
        low=float(swing.low),
        high=float(swing.high),
        at_low=float(swing.at_low),
        at_high=float(swing.at_high),
        is_stated=bool(spans.is_stated[swing.position]),
        origin=Origin(origins_of(source.origins.reshape(source.rows.shape)[row])[column]).label,
        is_fitted=bool((fitted[row, :, column] != source.rows[row, column]).any()),
    )


def _widest_of_rows(bars: list[TornadoBar]) -> list[TornadoBar]:
    """Single precision keeps rounding from choosing between two entries that mirror each other."""
    rows: dict[tuple[str, ...], TornadoBar] = {}
    for bar in sorted(bars, key=lambda bar: -np.float32(bar.swing)):
        rows.setdefault((bar.node, *bar.given.values()), bar)
    return list(rows.values())
