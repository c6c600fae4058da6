"""How a target's probability varies as the entries of the source run over their ranges.

For most tables, the curves give that at once. They do not hold for a table that a fit reads, nor for one that can
switch a policy that the target depends on. Changes of those tables are *tried*: each is made, refitted and queried.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from propcache import cached_property

from analysis.core.curves import curves
from analysis.core.entries import Entries, with_entry
from analysis.core.pushback import Pushback
from analysis.core.ranges import Ranges, check_spread, spans_of
from analysis.core.refitting import after_change, refitted_tables, shortlist, source_entries
from groundwork.errors import FailedFit
from networks.core.indexed_constraint import TOLERANCE
from networks.core.inference import Evidence, Impossible
from networks.core.inference.evidence import masks_of
from networks.core.inference.fillers import reachable_fillers
from networks.core.inference.queries import Order
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.saved_cases import distribution

ROUNDING = 1e-13
"""A swing that is less than this share of the probability is rounding."""
FIT_ERROR, FIT_SHARE = 4 * TOLERANCE, 0.01
"""After a refit, a swing is only the fit's inexactness if it is below this size, and this share of the probability."""
RETREATS = (1, 0.99, 0.5)
"""The shares of the way to the end of a range that are tried, until the constraints and the findings are possible."""


class Swing(NamedTuple):
    """An entry's position, the ends of its range, and the target's probability at each."""

    position: int
    low: float
    high: float
    at_low: float
    at_high: float


class Variation:
    """Varies the entries, and finds P(node = outcome | evidence) after each change. The ranges are as in `spans_of`."""

    def __init__(
        self,
        network: Network,
        node: str,
        outcome: str,
        evidence: Evidence | None,
        order: Order,
        ranges: Ranges,
        odds: float = 2,
        margin: float = 0,
    ) -> None:
        check_spread(odds, margin)
        self.network, self._node, self._evidence, self._order = network, node, evidence or {}, order
        self.curves = curves(network, node, outcome, evidence, order)
        self.probability, self.refitted = self.curves.probability, refitted_tables(network)
        self._outcome, tried = network[node].index(outcome), tried_tables(network, node, evidence)
        stated = {name: of_node for name, of_node in ranges.items() if name not in tried}
        self.by_curves = spans = spans_of(self.curves.lines.entries, stated, odds, margin)
        """The entries of the curves. Those of the tables that are tried have no range here."""
        for name, place in spans.entries.places.items() if tried else ():
            if name in tried:
                spans.low[place] = spans.high[place] = spans.entries.values[place]
        self.by_trials = spans_of(source_entries(network, tried), ranges, odds, margin) if tried else None
        """The entries of the tables that are tried, if there are any."""
        self._read = [node, *self._evidence, *tried, *_deciding(network.source, node, evidence)]
        """The nodes whose tables a trial reads, with those of their ancestors."""
        self._swings: dict[int, Swing] = {}
        """Those that have been tried, by position, so that tornadoes of rows and of tables can share the refits."""

    def noise(self, table: str) -> float:
        """The greatest swing that is only rounding, or the inexactness of a fit."""
        inexactness = min(FIT_ERROR, FIT_SHARE * min(self.probability, 1 - self.probability))
        return max(ROUNDING * self.probability, inexactness * (table in self.refitted))

    @cached_property
    def estimated_slopes(self) -> Array:
        """Estimates of the derivatives by the entries that are tried."""
        assert self.by_trials
        is_outcome = np.eye(self.network[self._node].width)[[self._outcome]]
        question = self.curves.lines.entries.network, masks_of(self.network, self._evidence), [self._node], is_outcome
        return Pushback(self.network, self.by_trials.entries).derivatives(*question)[0]

    def after(self, table: Node) -> float | None:
        """The probability with this table in the source, if there is one.

        There is none if the constraints or the findings are then impossible, or it would rest on a row not assessed.
        """
        if reachable_fillers(self.network.source.with_nodes([table]), self._read):
            return None
        try:
            changed = after_change(self.network, table)
            return float(distribution(changed, self._node, self._evidence, self._order or ())[self._outcome])
        except (FailedFit, Impossible):
            return None

    def trials(self, limit: int, progress: Callable[[str], object]) -> tuple[list[Swing], int]:
        """The swings of enough entries to find the widest `limit` rows, and the number of entries that are left."""
        if not (spans := self.by_trials):
            return [], 0
        widths = (spans.high - spans.low) * spans.is_varied
        positions = shortlist(widths > 0, limit, lambda: _shared(spans.entries, abs(self.estimated_slopes) * widths))
        for number, position in enumerate(positions, 1):
            progress(f"Trying entry {number} of {len(positions)}")
            if position not in self._swings:
                (low, at_low), (high, at_high) = (
                    self.towards(spans.entries, position, float(ends[position])) for ends in (spans.low, spans.high)
                )
                self._swings[position] = Swing(position, low, high, at_low, at_high)
        return [self._swings[position] for position in positions], int(np.count_nonzero(widths)) - len(positions)

    def towards(self, entries: Entries, position: int, end: float) -> tuple[float, float]:
        """How far towards this end the entry can go, and the probability there."""
        value = float(entries.values[position])
        for share in RETREATS if end != value else ():
            to = end + (1 - share) * (value - end)
            if (found := self.after(with_entry(*entries.at(position), to))) is not None:
                return to, found
        return value, self.probability


def tried_tables(network: Network, node: str, evidence: Evidence | None) -> set[str]:
    """The names of the tables for which the curves do not hold: a refit or another policy may follow their change."""
    deciding = network.ancestors(_deciding(network, node, evidence))
    tables = refitted_tables(network) | {name for name in deciding if network[name].kind is Kind.CHANCE}
    return tables.difference(network.observed)


def _deciding(network: Network, node: str, evidence: Evidence | None) -> list[str]:
    """The nodes that the policy is made from, with their ancestors. There are none unless the target depends on it."""
    findings = masks_of(network, evidence)
    if network.is_influence_diagram and any(
        network[name].kind is Kind.DECISION and name not in findings for name in network.ancestors([node, *findings])
    ):
        return [*network.observed, *(other.name for other in network if other.kind is not Kind.CHANCE)]
    return []


def _shared(entries: Entries, scores: Array) -> Array:
    """Divides the n-th highest score of each row by n squared, so that wide rows do not crowd the others out."""
    order = np.lexsort([-scores, firsts := entries.firsts.repeat(entries.widths)])
    return scores / (np.argsort(order) - firsts + 1) ** 2
