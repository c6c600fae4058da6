"""The rows of one table as the estimator sees them: plain arrays, with no names and no network."""

from dataclasses import dataclass, fields
from hashlib import blake2b
from pickle import dumps

import numpy as np

from networks.core.node import Array, Indices


@dataclass(frozen=True, eq=False)
class Grid:
    """Some rows of a table, of which some are known. Each row is a distribution over the same outcomes."""

    positions: Array
    """(rows, parents): each parent's outcome in each row, from 0 for its first to 1 for its last."""
    references: Array
    """(rows, references, outcomes): existing rows that each row may resemble, such as its neighbours in a changed
    table. A new table has none."""
    known: Indices
    """The rows that are known: first any that were kept, and then the answered ones in the order of answering."""
    values: Array
    """(known, outcomes)."""
    answered: int
    """How many of `known` are answers."""
    ordered_parents: tuple[int, ...] = ()
    """The columns of `positions` whose outcomes are known to be in order. The others may be too."""
    is_ordered: bool = False
    """Whether the outcomes are known to be in order."""
    is_utility: bool = False
    """A utility v is held as the row (v, 1 - v), in units of the known utilities' range, and may leave that range."""

    @property
    def open(self) -> Indices:
        return np.setdiff1d(np.arange(len(self.positions)), self.known)

    @property
    def has_references(self) -> bool:
        return bool(self.references.shape[1])

    def digest(self) -> bytes:
        """A hash of the whole content."""
        return blake2b(dumps([getattr(self, field.name) for field in fields(self)])).digest()


def distance(a: Array, b: Array) -> Array:
    """The total variation distance between rows: the most that they differ on any event."""
    return np.asarray(abs(a - b).sum(axis=-1) / 2)


def normalised(rows: Array) -> Array:
    """The rows with negative entries raised to zero, scaled to sum to one. A row of zeros becomes uniform."""
    rows = np.maximum(rows, 1e-300)
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True))
