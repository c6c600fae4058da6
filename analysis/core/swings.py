"""Finds a quantity at both ends of some entries' ranges by really making each change, with any refit."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from analysis.core.entries import with_entry
from analysis.core.ranges import Spans
from analysis.core.refitting import after_change
from groundwork.errors import Error
from networks.core.network import Network

RETREATS = (1, 0.99, 0.5)
"""The shares of the way to the end of a range that are tried, until the constraints and the findings are possible."""


class Swing(NamedTuple):
    """An entry's position, the ends that it could reach, and the quantity at each."""

    position: int
    low: float
    high: float
    at_low: float
    at_high: float


def tried_swings(
    network: Network,
    spans: Spans,
    positions: Sequence[int],
    measure: Callable[[Network], float],
    now: float,
    progress: Callable[[str], object],
) -> list[Swing]:
    """The swings of the source's entries at these positions. `measure` gives the quantity, which is `now` today."""

    def reached(position: int, end: float) -> tuple[float, float]:
        value = float(spans.entries.values[position])
        for share in RETREATS if end != value else ():
            to = end + (1 - share) * (value - end)
            with suppress(Error):
                return to, measure(after_change(network, with_entry(*spans.entries.at(position), to)))
        return value, now

    swings = []
    for number, position in enumerate(positions, 1):
        progress(f"Trying entry {number} of {len(positions)}")
        (low, at_low), (high, at_high) = (reached(position, float(ends[position])) for ends in (spans.low, spans.high))
        swings.append(Swing(position, low, high, at_low, at_high))
    return swings
