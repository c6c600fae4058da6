"""The plausible range of each entry: the one that experts gave, or else one around its value."""

from collections.abc import Mapping, Sequence
from math import inf
from numbers import Real
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from analysis.core.entries import Entries, cut
from groundwork.errors import Error
from groundwork.shapes import Number, Shape, Text, parse
from groundwork.wording import row_name
from networks.core.network import Network
from networks.core.node import Array
from networks.core.targets import target_in

Ranges = Mapping[str, Sequence[Sequence[float]]]
"""For some nodes, the ranges that experts gave: an entry's index in the flat table, its low end and its high end."""


class EntryRange(Shape):
    """The lowest and highest plausible values of one entry."""

    node: Text
    given: dict[Text, Text] = {}
    outcome: Text
    low: Annotated[Number, Field(ge=0, le=1)]
    high: Annotated[Number, Field(ge=0, le=1)]


class Spans(NamedTuple):
    """Some entries, with the range of each."""

    entries: Entries
    low: Array
    high: Array
    is_stated: NDArray[np.bool_]

    @property
    def is_varied(self) -> NDArray[np.bool_]:
        """In a row of two, the second entry would repeat the first, unless it has a range of its own."""
        is_varied, widths = self.high > self.low, self.entries.widths
        seconds = self.entries.firsts[widths == 2] + 1
        is_varied[seconds] &= self.is_stated[seconds]
        return is_varied & (widths > 1).repeat(widths)


def check_spread(odds: float, margin: float) -> None:
    for name, number, least, most in (("odds", odds, 1, 1e6), ("margin", margin, 0, 1)):
        if not isinstance(number, Real) or not least <= float(number) <= most:
            raise Error(f'"{name}" is {number!r:.40}, and should be a number from {least} to {most:,.0f}.')


def spans_of(entries: Entries, ranges: Ranges, odds: float, margin: float) -> Spans:
    """Outside the rows that have `ranges`, odds are divided and multiplied by `odds`, and move by at least `margin`."""
    values, (stated_low, stated_high) = entries.values, _stated(entries, ranges)
    is_stated = np.logical_or.reduceat(stated_low < inf, entries.firsts).repeat(entries.widths)
    low = np.where(is_stated, stated_low, np.minimum(with_odds(values, 1 / odds), values - margin)).clip(0, values)
    high = np.where(is_stated, stated_high, np.maximum(with_odds(values, odds), values + margin)).clip(values, 1)
    return Spans(entries, low, high, is_stated)


def indexed_ranges(network: Network, stated: object) -> Ranges:
    """Checks a list of `EntryRange` as JSON against the network."""
    ranges: dict[str, list[tuple[int, float, float]]] = {}
    for found in parse(list[EntryRange], stated, "The ranges"):
        node = target_in(network, found.node)
        index = network.row_of(node.name, found.given) * node.width + node.index(found.outcome)
        if found.low > found.high:
            raise Error(f"The range of {row_name(node.name, found.given)} must have its lower end first.")
        ranges.setdefault(node.name, []).append((index, found.low, found.high))
    return ranges


def with_odds(values: Array, factor: float) -> Array:
    """The probabilities whose odds are `factor` times those of `values`."""
    return values * factor / (values * factor + (1 - values))


def _stated(entries: Entries, ranges: Ranges) -> Array:
    """The low ends and the high ends that experts gave. Where they gave none, those are infinite, and crossed."""
    ends = np.array([[inf], [-inf]]).repeat(len(entries.values), axis=1)
    for name, place in entries.places.items():
        if stated := ranges.get(name):
            node, (indices, *found) = entries.network[name], np.transpose(stated)
            for end, numbers, absent in zip(ends, found, (inf, -inf), strict=True):
                table = np.full(node.table.shape, absent)
                table.flat[indices.astype(int)] = numbers
                end[place] = cut(node, table, entries.fixed).ravel()
    return ends
