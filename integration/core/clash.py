"""A proven conflict, with what an engineer needs to tell rounding from real disagreement."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from groundwork.errors import Conflict


@dataclass(frozen=True)
class Cell:
    constraint: str
    outcomes: Mapping[str, str]
    stated: float
    nearest: float
    """What the cell is in a distribution that comes as near as any to all the clashing constraints."""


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
    cells: Sequence[Cell] = ()
    rows: Sequence[Row] = ()
    """Stated rows whose condition would have probability zero."""
    entries: Sequence[Entry] = ()
    """The zeros that rule out the first of the cells or rows."""


class Clash(Conflict):
    def __init__(self, message: str, constraints: Sequence[str], detail: Detail) -> None:
        super().__init__(message, sorted(constraints))
        self.detail = detail

    def __reduce__(self) -> tuple:
        return type(self), (str(self), self.constraints, self.detail)

    def as_json(self) -> dict[str, Any]:
        return {"message": str(self), "constraints": self.constraints, **asdict(self.detail)}
