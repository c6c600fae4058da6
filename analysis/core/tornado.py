"""A tornado: how far a target's probability swings as each entry runs over its plausible range, the widest first.

The entries of a row move each other, and the row is what an expert is asked for, so each row gets one bar: that of its
entry with the widest swing. Each end of a bar is what a query gives once that change has been made in the source.

For most tables, the curves give all the ends at once. They do not hold for a table that a fit reads, nor for one that
can switch a policy that the target depends on. Those changes are tried one by one.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from analysis.core.curves import Curves, curves
from analysis.core.entries import Entries
from analysis.core.pushback import Pushback
from analysis.core.ranges import Ranges, Spans, check_spread, spans_of
from analysis.core.refitting import refitted_tables, shortlist, source_entries
from analysis.core.steepest_entries import checked_limit
from analysis.core.swings import Swing, tried_swings
from networks.core.indexed_constraint import TOLERANCE
from networks.core.inference import Evidence
from networks.core.inference.evidence import masks_of
from networks.core.inference.queries import Order
from networks.core.network import Network
from networks.core.node import Array, Kind
from networks.core.origins import Origin, origins_of
from networks.core.saved_cases import distribution

DOUBTFUL = {origin.label for origin in (Origin.IMPORTED, Origin.ESTIMATED, Origin.ACCEPTED_FILLER)}
"""The origins of entries that nobody here has vouched for."""
MATTERS = 0.1
"""A row matters if its swing is at least this share of the widest."""
ROUNDING = 1e-13
"""A swing that is less than this share of the probability is rounding."""
FIT_ERROR, FIT_SHARE = 4 * TOLERANCE, 0.01
"""After a refit, a swing is only the fit's inexactness if it is below this size, and this share of the probability."""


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
    check_spread(odds, margin)
    found, tried = curves(network, node, outcome, evidence, order), tried_tables(network, node, evidence)
    stated = {name: of_node for name, of_node in (ranges or {}).items() if name not in tried}
    bars = _from_curves(network, found, spans_of(found.lines.entries, stated, odds, margin), tried, limit)
    if not tried:
        return Tornado(found.probability, bars)

    spans = spans_of(source_entries(network, tried), ranges or {}, odds, margin)
    is_outcome = np.eye(network[node].width)[network[node].index(outcome)]

    def estimate() -> Array:
        question = found.lines.entries.network, masks_of(network, evidence), [node], is_outcome[None]
        slopes = Pushback(network, spans.entries).derivatives(*question)[0]
        return _shared_in_rows(spans.entries, abs(slopes) * (spans.high - spans.low) * spans.is_varied)

    def probability(changed: Network) -> float:
        return float(is_outcome @ distribution(changed, node, evidence or {}, order or ()))

    positions = shortlist(spans.is_varied, limit, estimate)
    swings = tried_swings(network, spans, positions, probability, found.probability, progress)
    bars += _from_trials(network, found, spans, swings)
    return Tornado(found.probability, _widest_of_rows(bars)[:limit], int(spans.is_varied.sum()) - len(positions))


def tried_tables(network: Network, node: str, evidence: Evidence | None) -> set[str]:
    """The names of the tables for which the curves do not hold: a refit or another policy may follow their change."""
    tables, findings = refitted_tables(network), masks_of(network, evidence)
    if network.is_influence_diagram and any(
        network[name].kind is Kind.DECISION and name not in findings for name in network.ancestors([node, *findings])
    ):
        deciding = [*network.observed, *(other.name for other in network if other.kind is not Kind.CHANCE)]
        tables |= {name for name in network.ancestors(deciding) if network[name].kind is Kind.CHANCE}
    return tables.difference(network.observed)


def _from_curves(network: Network, found: Curves, spans: Spans, tried: Collection[str], limit: int) -> list[TornadoBar]:
    """The widest bars of the tables that are not `tried`. A curve never turns, so its extremes are at its ends."""
    at_low, at_high = found.at(spans.low), found.at(spans.high)
    swings = abs(at_high - at_low)
    for name, place in spans.entries.places.items() if tried else ():
        swings[place] *= name not in tried
    scores = np.where(swings > ROUNDING * found.probability, swings / swings.max(initial=1e-300), 0)
    return [
        _bar(network, spans, Swing(i, spans.low[i], spans.high[i], at_low[i], at_high[i]), found.derivatives[i])
        for i in spans.entries.best_of_rows(scores, limit)
    ]


def _shared_in_rows(entries: Entries, scores: Array) -> Array:
    """Divides the n-th highest score of each row by n squared, so that wide rows do not crowd the others out."""
    order = np.lexsort([-scores, firsts := entries.firsts.repeat(entries.widths)])
    return scores / (np.argsort(order) - firsts + 1) ** 2


def _from_trials(network: Network, found: Curves, spans: Spans, swings: list[Swing]) -> list[TornadoBar]:
    """The bars of the swings that are more than rounding, or than the inexactness of a fit."""
    refitted, slopes = refitted_tables(network), found.lines.entries.as_tables(found.derivatives[None])
    rounding, bars = ROUNDING * found.probability, []
    inexactness = max(rounding, min(FIT_ERROR, FIT_SHARE * min(found.probability, 1 - found.probability)))
    for swing in swings:
        (node, row, column), rise = spans.entries.at(swing.position), swing.at_high - swing.at_low
        if node.name in refitted and abs(rise) > inexactness:
            bars.append(_bar(network, spans, swing, rise / (swing.high - swing.low)))
        elif node.name not in refitted and abs(rise) > rounding:
            slope = slopes[node.name].flat[row * node.width + column] if node.name in slopes else 0
            bars.append(_bar(network, spans, swing, slope))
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
