"""Lays out the tornado and the ranking of observations, for the templates in `sensitivity/`."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.core.information import Information
from analysis.core.table_tornado import TableBar, TableTornado
from analysis.core.tornado import Tornado, TornadoBar
from networks.core.network import Network
from networks.core.node import Node
from networks.core.number_text import distinguishable_percents

OBSERVATIONS = 10


@dataclass(frozen=True)
class EntryLabel:
    """An entry as people read it, for `sensitivity/entry.html`."""

    node: Node
    outcome: str
    given: list[tuple[str, str]]
    row: int


@dataclass
class DrawnBar:
    bar: TornadoBar
    entry: EntryLabel
    halves: list[tuple[str, str, str]]
    """For the low and the high end of the range: "low" or "high", where its rectangle starts, and its width."""
    link: str = ""
    """Where a page leads from the entry."""
    operations: str = ""
    """Where a page offers to ask again about the row, the operations for that, as JSON."""
    request: int | None = None
    """The number of an open request that asks about the row already."""
    rule_form: str = ""
    """Where a page leads instead of asking again, if the table follows a rule."""

    @property
    def ends(self) -> tuple[str, str]:
        return distinguishable_percents(self.bar.at_low, self.bar.at_high)


@dataclass(frozen=True)
class TornadoChart:
    probability: float
    centre: str
    """Where the present probability lies on the axis, which spans the bars."""
    bars: list[DrawnBar]


@dataclass
class DrawnTable:
    """A bar for a whole table. Its other fields are those of `DrawnBar`."""

    bar: TableBar
    node: Node
    halves: list[tuple[str, str, str]]
    operations: str = ""
    request: int | None = None
    rule_form: str = ""

    @property
    def ends(self) -> tuple[str, str]:
        return distinguishable_percents(self.bar.lowest, self.bar.highest)


def entry_label(network: Network, name: str, given: dict[str, str], outcome: str) -> EntryLabel:
    row = network.row_of(name, given)
    return EntryLabel(network[name], network[name].label_of(outcome), network.given_labels(name, row), row)


def tornado_chart(network: Network, found: Tornado) -> TornadoChart:
    centre, halves = _laid_out(found.probability, [(bar.at_low, bar.at_high) for bar in found.bars])
    bars = [
        DrawnBar(bar, entry_label(network.source, bar.node, bar.given, bar.outcome), its_halves)
        for bar, its_halves in zip(found.bars, halves, strict=True)
    ]
    return TornadoChart(found.probability, centre, bars)


def drawn_tables(network: Network, found: TableTornado) -> tuple[str, list[DrawnTable]]:
    """Where the present probability lies on the axis, and the bars."""
    centre, halves = _laid_out(found.probability, [(bar.lowest, bar.highest) for bar in found.bars])
    return centre, [
        DrawnTable(bar, network.source[bar.node], each) for bar, each in zip(found.bars, halves, strict=True)
    ]


def _laid_out(now: float, bars: Sequence[tuple[float, float]]) -> tuple[str, list[list[tuple[str, str, str]]]]:
    """The place of the present probability, and the halves of each bar, on an axis that spans them."""
    ends = [now, *(end for bar in bars for end in bar)]
    least, most = min(ends), max(ends)

    def length(difference: float) -> str:
        return f"{100 * difference / (most - least or 1):.2f}%"

    def half(side: str, end: float) -> tuple[str, str, str]:
        return side, length(min(end, now) - least), length(abs(end - now))

    return length(now - least), [[half("low", low), half("high", high)] for low, high in bars]


def telling_nodes(network: Network, found: Information) -> list[tuple[Node, float, float]]:
    """The nodes that tell most, each with its bits and the share of the target's uncertainty that those are."""
    first = list(found.bits.items())[:OBSERVATIONS]
    return [(network[name], bits, min(bits / found.entropy, 1)) for name, bits in first if bits and found.entropy]
