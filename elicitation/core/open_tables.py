"""Records an open table: one that operations have changed so that only an expert can complete it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from networks.core.node import Node

Mask = NDArray[np.bool_]


class Outcome(NamedTuple):
    key: str
    name: str
    label: str


class Cause(Enum):
    """Why a table is open."""

    NEW_TABLE = auto()
    NEW_OUTCOMES = auto()
    SPLIT = auto()
    NEW_PARENT = auto()
    REASSESSED = auto()


SPECIAL_CASES = {
    Cause.NEW_OUTCOMES: "ignored_outcome",
    Cause.SPLIT: "split_outcome",
    Cause.NEW_PARENT: "assumed_constant",
}


@dataclass(frozen=True, eq=False)
class TableChange:
    """What one operation changes about one table. Nodes and outcomes are given by their keys."""

    cause: Cause
    operation: int
    about: str
    """The node that changed: the table's own, or a parent."""
    outcomes: tuple[str, ...] = ()
    """The new outcomes, or the parts of a split."""
    whole: str = ""
    """The outcome that was split."""
    given: dict[str, str] = field(default_factory=dict)
    """A reassessment covers only the rows in which the parents have these outcomes."""
    rows: Mask | None = None
    """If set, a reassessment covers only these rows of the old table."""


@dataclass(frozen=True, eq=False)
class OpenTable:
    """A table that is still to be assessed: what it was before its first change, and the changes since."""

    old: Node
    old_parents: tuple[Node, ...]
    changes: tuple[TableChange, ...] = ()

    @property
    def is_new(self) -> bool:
        return any(change.cause is Cause.NEW_TABLE for change in self.changes)
