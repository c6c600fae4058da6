"""The details that a `Conflict` carries: the cells, rows and zeros behind it, and how far the numbers are apart."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal

from groundwork.errors import Conflict


@dataclass(frozen=True)
class Cell:
    constraint: str
    outcomes: Mapping[str, str]
    stated: float
    nearest: float
    """What the cell is in a distribution that comes as near as any to all the conflicting constraints."""


@dataclass(frozen=True)
class Row:
    constraint: str
    given: Mapping[str, str]


@dataclass(frozen=True)
class Entry:
    """A zero in one of the network's tables."""

    node: str
    given: Mapping[str, str]
    outcome: str


@dataclass(frozen=True)
class Detail:
    kind: Literal["rounding", "disagreement", "impossible cell", "impossible row"]
    gap: float = 0.0
    """Some stated number has to move by this much."""
    cells: list[Cell] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    """Stated rows whose condition would have probability zero."""
    entries: list[Entry] = field(default_factory=list)
    """The zeros that rule out the first of the cells or rows."""


def conflict(message: str, constraints: Sequence[str], detail: Detail) -> Conflict:
    """The refusal to raise. It carries the detail as JSON, which is how refusals are stored and sent."""
    return Conflict(message, sorted(constraints), asdict(detail))
