"""A constraint: a small table of probabilities, R(variables | given), that the fitted network must meet."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import prod
from typing import Self

import numpy as np

from networks.core.node import Array, Node

Groups = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class Constraint:
    """Stated probabilities for the nodes `variables`, conditional on the nodes `given` if there are any."""

    name: str
    variables: tuple[str, ...]
    given: tuple[str, ...]
    groups: tuple[Groups, ...]
    """For each axis, the outcomes that each of its positions stands for. Other outcomes are conditioned away.

    They are spelt out even where each is one outcome, so a constraint keeps its meaning when its node changes.
    """
    table: Array = field(repr=False)
    """One axis for each node of `axes`. A row that is left free is NaN."""
    source: str = ""
    """Where the numbers were published or measured."""
    stated: Array | None = field(default=None, repr=False)
    """If a compromise softened `table`, the numbers that were stated at first. They are shown, and never fitted."""

    @property
    def axes(self) -> tuple[str, ...]:
        return self.given + self.variables

    @property
    def rows(self) -> Array:
        """The table with one row for each combination of `given`. Each row sums to one or is NaN."""
        return self.table.reshape(prod(self.table.shape[: len(self.given)]), -1)

    def membership(self, node: Node) -> Array:
        """For the axis of `node`, a matrix (groups, outcomes) that is 1 where the outcome is in the group."""
        groups = self.groups[self.axes.index(node.name)]
        return np.array([[outcome in group for outcome in node.outcomes] for group in groups], dtype=float)

    def left_out(self, node: Node) -> list[str]:
        """The outcomes of `node` that are in no group, so that the constraint says nothing about them."""
        covered = {outcome for group in self.groups[self.axes.index(node.name)] for outcome in group}
        return [outcome for outcome in node.outcomes if outcome not in covered]

    def cell(self, index: int) -> dict[str, str]:
        """The outcomes behind one entry of the flat table."""
        positions = np.unravel_index(index, self.table.shape)
        return {name: " or ".join(groups[i]) for name, groups, i in zip(self.axes, self.groups, positions, strict=True)}

    def softened(self, table: Array) -> Self:
        """The constraint with the numbers of a compromise. It keeps those that were stated first."""
        return replace(self, table=table, stated=self.table if self.stated is None else self.stated)

    def regrouped(self, axis: int, groups: Groups, rearrange: Callable[[Array], Array]) -> Self:
        """The constraint with other `groups` on one axis. `rearrange` turns an old table into one over those."""
        table, stated = rearrange(self.table), None if self.stated is None else rearrange(self.stated)
        table.flags.writeable = False
        return replace(self, groups=(*self.groups[:axis], groups, *self.groups[axis + 1 :]), table=table, stated=stated)
