"""A constraint: a small table of probabilities, R(variables | given), that the fitted network must meet."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import prod
from typing import Self

import numpy as np

from groundwork.errors import Error
from groundwork.wording import quoted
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
    n: Array | None = field(default=None, repr=False)
    """For a study, the number of cases in each row, with an axis for each node of `given`. Otherwise it is exact."""
    prior_n: float | None = None
    """How many cases the source counts as against this study, if not the default."""

    @property
    def is_study(self) -> bool:
        return self.n is not None

    @property
    def counts(self) -> Array:
        """The cases of a study in each cell, shaped like `rows`."""
        return np.nan_to_num(self.rows) * np.reshape(np.asarray(self.n), (-1, 1))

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

    def as_exact(self) -> Self:
        return replace(self, n=None, prior_n=None)

    def with_counts(self, counts: Array) -> Self:
        """The study of these cells with these cases, in the order of the table. A row without any is left free."""
        rows = np.nan_to_num(counts).reshape(self.rows.shape)
        n = rows.sum(axis=1, keepdims=True)
        table = (rows / np.where(n > 0, n, np.nan)).reshape(self.table.shape)
        return replace(self, table=table, n=n.round(9).reshape(table.shape[: len(self.given)]))

    def counted(self) -> Self:
        """The study with only its rows that have cases."""
        return self.with_counts(self.counts)

    def with_fixed_totals(self, names: Collection[str]) -> Self:
        """A joint study as one that is given these nodes, because its design fixed how many cases each has."""
        order = sorted(range(len(self.axes)), key=lambda axis: self.axes[axis] not in names)
        axes, counts = tuple(self.axes[axis] for axis in order), self.counts.reshape(self.table.shape).transpose(order)
        groups = tuple(self.groups[axis] for axis in order)
        turned = replace(self, given=axes[: len(names)], variables=axes[len(names) :], groups=groups, table=counts)
        return turned.with_counts(counts)

    def softened(self, table: Array) -> Self:
        """The constraint with the numbers of a compromise. It keeps those that were stated first."""
        return replace(self, table=table, stated=self.table if self.stated is None else self.stated)

    def regrouped(self, axis: int, groups: Groups, rearrange: Callable[[Array], Array]) -> Self:
        """The constraint with other `groups` on one axis. `rearrange` turns an old table into one over those."""
        table, stated = rearrange(self.table), None if self.stated is None else rearrange(self.stated)
        table.flags.writeable = False
        n = rearrange(self.n) if self.n is not None and axis < len(self.given) else self.n
        all_groups = (*self.groups[:axis], groups, *self.groups[axis + 1 :])
        return replace(self, groups=all_groups, table=table, stated=stated, n=n)


def designs_of(names: Sequence[str]) -> list[tuple[str, ...]]:
    """The sets of nodes whose totals a study of these might have fixed: none, any one, or all but one."""
    if len(names) == 1:
        return []
    return [(), *zip(names), *(combinations(names, len(names) - 1) if len(names) > 2 else ())]


def unstated_design(names: Sequence[str], as_given: str, as_joint: str) -> Error:
    """The refusal of a study that does not say how it was sampled. `as_given` and `as_joint` are how to say it."""
    return Error(
        f"It is not said how the cases of {quoted(names)} were sampled. If a node's totals were fixed by design, as "
        f"the disease's are in a case-control study, name it with {as_given}. If they are one sample, use {as_joint}."
    )
