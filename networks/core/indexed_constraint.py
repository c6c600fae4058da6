"""A constraint indexed against a network's outcomes, which is the form in which it is fitted and measured.

Every constraint is a list of *stated rows*, each a distribution over its *cells*. A joint constraint is a single
row. A combination of outcomes lies in one cell, or *elsewhere*: in a row left free, or outside the groups.
The network meets a row when the cells' probabilities, divided by their sum, are the stated ones.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from networks.core.constraint import Constraint
from networks.core.constraint_json import singletons
from networks.core.inference import joint
from networks.core.network import Network
from networks.core.node import Array, Indices

TOLERANCE = 1e-6
"""A constraint is met when no cell is further than this from the stated number."""
TINY = 1e-300

totals = cast(Callable[..., Array], np.bincount)
"""Takes each number's group and the numbers, and adds up each group."""


@dataclass(frozen=True, eq=False)
class IndexedConstraint:
    """A constraint with the index arrays that map a marginal over its nodes to its cells.

    Arrays over the outcomes of `scope` are flat and row-major.
    """

    original: Constraint
    stated_rows: Indices
    """The rows of the constraint that are not left free."""
    wanted: Array
    """Shape (stated rows, cells in a row)."""
    entry_of: Indices
    """For each combination of outcomes, its entry in the constraint's flat table, or the table's size."""
    cell_of: Indices
    """For each combination of outcomes, its entry in `wanted`, or the size of that if it lies elsewhere."""
    is_plain: bool
    """Whether the cells are the combinations themselves, in their order."""

    @classmethod
    def of(cls, network: Network, constraint: Constraint) -> Self:
        rows = constraint.rows
        (stated,) = (~np.isnan(rows[:, 0])).nonzero()
        is_grouped = constraint.groups != tuple([singletons(network[name]) for name in constraint.axes])
        entry_of = cell_of = _entries(network, constraint) if is_grouped else np.arange(rows.size)
        if len(stated) < len(rows):
            cells = np.full(rows.shape, len(stated) * rows.shape[1])
            cells[stated] = np.arange(cells[0, 0]).reshape(len(stated), -1)
            cell_of = np.append(cells, len(stated) * rows.shape[1])[entry_of]
        return cls(constraint, stated, rows[stated], entry_of, cell_of, not is_grouped and len(stated) == len(rows))

    @property
    def name(self) -> str:
        return self.original.name

    @property
    def scope(self) -> tuple[str, ...]:
        return self.original.axes

    @property
    def is_joint(self) -> bool:
        """Whether its one row holds all the probability."""
        return len(self.wanted) == 1 and self.cell_of.max() < self.wanted.size

    def masses(self, marginal: Array) -> Array:
        """The probability of each cell, shaped like `wanted`."""
        cells = marginal if self.is_plain else totals(self.cell_of, marginal)[: self.wanted.size]
        return cells.reshape(self.wanted.shape)

    def table(self, marginal: Array) -> Array:
        """The probability of each entry of the constraint's rows, the free ones too."""
        return totals(self.entry_of, marginal)[: self.original.table.size].reshape(-1, self.wanted.shape[1])

    def shares(self, marginal: Array) -> Array:
        """The probability of each cell within its row, which is what has to equal `wanted`."""
        masses = self.masses(marginal)
        return masses if self.is_plain and len(masses) == 1 else normalised(masses)

    def residual(self, marginal: Array) -> float:
        """The largest difference between a stated number and the one that this marginal gives."""
        return abs(self.shares(marginal) - self.wanted).max()

    def row_totals(self, marginal: Array) -> Self:
        """A joint constraint that holds the probability of each row, and of what lies outside the groups."""
        row_of = self.entry_of // self.wanted.shape[1]
        return replace(self, wanted=normalised(totals(row_of, marginal)[None]), cell_of=row_of, is_plain=False)

    def waived(self) -> Self:
        """A constraint over the same nodes that every distribution meets."""
        return replace(self, wanted=np.ones((1, 1)), cell_of=np.zeros_like(self.cell_of), is_plain=False)

    def members(self) -> Array:
        """Shape (cells, combinations of outcomes): 1 where the combination lies in the cell."""
        return (np.arange(self.wanted.size)[:, None] == self.cell_of).astype(float)

    def spread(self, cells: Array, elsewhere: float = 0.0) -> Array:
        """Expand one number for each cell to one for each combination of outcomes."""
        return cells if self.is_plain else np.concatenate((cells, [elsewhere]))[self.cell_of]

    def cell(self, index: int) -> dict[str, str]:
        """The outcomes behind one entry of the flat `wanted`."""
        row, column = divmod(index, self.wanted.shape[1])
        return self.original.cell(self.stated_rows[row] * self.wanted.shape[1] + column)

    def row(self, index: int) -> dict[str, str]:
        """What one stated row is conditioned on."""
        cell = self.cell(index * self.wanted.shape[1])
        return {name: cell[name] for name in self.original.given}


def indexed(network: Network, constraints: Iterable[Constraint]) -> list[IndexedConstraint]:
    """Index the constraints, in an order that depends neither on the order given nor on the nodes' names."""

    def content(each: IndexedConstraint) -> tuple:
        keys = [network[name].key for name in each.scope]
        return (
            -len(each.original.given),
            keys,
            each.cell_of.tobytes(),
            each.wanted.tobytes(),
            each.name,
        )

    # Conditional constraints go last: a step for one leaves its conditions where the others have put them.
    return sorted((IndexedConstraint.of(network, constraint) for constraint in constraints), key=content, reverse=True)


def residual(network: Network, constraint: Constraint) -> float:
    """The largest difference between a stated number and the network's."""
    return float(IndexedConstraint.of(network, constraint).residual(joint(network, constraint.axes).ravel()))


def normalised(masses: Array) -> Array:
    """Each row divided by its sum. A row of zeros stays zero, so it meets no stated row."""
    return masses / (masses.sum(axis=-1, keepdims=True) + TINY)


def _entries(network: Network, constraint: Constraint) -> Indices:
    entries, size = np.zeros(1, np.intp), constraint.table.size
    for name in constraint.axes:
        membership = constraint.membership(network[name])
        group = np.where(membership.any(axis=0), membership.argmax(axis=0), size)
        entries = np.minimum(np.add.outer(entries * len(membership), group).ravel(), size)
    return entries
