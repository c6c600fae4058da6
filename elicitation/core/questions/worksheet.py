"""A worksheet records where each row of one changed table will come from, given what the expert has confirmed.

A row is *kept* if every change to the table keeps it, and may then have questions about the node's own new outcomes
and parts. Otherwise it is *asked* whole, unless a shortcut copies it from another row or derives it by a formula.
`lay_out_table` decides all this, and `fill_tables` turns a worksheet and answers into a table.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from propcache import cached_property

from elicitation.core.open_tables import SPECIAL_CASES, Cause, Mask, OpenTable, TableChange
from elicitation.core.questions.blocks import Block, Form, outcomes_in, stride
from elicitation.core.tables import filler_rows, unassessed
from elicitation.core.working_copy import WorkingCopy
from groundwork.wording import row_name
from networks.core.generators import Generator
from networks.core.network import Network
from networks.core.node import Array, Indices, Kind, Node


@dataclass(frozen=True)
class Confirmed:
    """What the expert chose in confirming a case."""

    outcomes: dict[str, int] = field(default_factory=dict)
    """One outcome of each of some nodes, by the node's name."""
    parents: tuple[str, ...] = ()
    nearest: tuple[int, ...] = ()
    """The old outcomes that the new ones are likened to, where there may be several."""


ConfirmedCases = dict[str, Confirmed]
"""The cases that are confirmed for one change to one table."""


class Copy(NamedTuple):
    """Rows that take the numbers of other rows of the same table."""

    rows: Indices
    sources: Indices


class Formula(NamedTuple):
    """Rows that a shortcut computes from the answers."""

    rows: Indices
    needs: Indices
    """The asked rows from which all of `rows` follow."""
    compute: Callable[[Array, Network], tuple[Array, Generator | None]]
    """From the table's rows so far and the network above it: `rows`, and any parameters for the node to keep."""
    uses_ancestors: bool = False


class Worksheet:
    """One table's rows, by their flat indices, each marked as kept, asked, copied or derived."""

    def __init__(self, working_copy: WorkingCopy, node: Node, table: OpenTable) -> None:
        self.working_copy, self.node, self.table = working_copy, node, table
        self.parents = working_copy.parents(node)
        self.all_axes = tuple(range(len(self.parents)))
        self.rows = np.arange(len(node.rows))
        self.stated = ~unassessed(node).ravel()
        """The rows whose numbers are settled already."""
        self.sources = np.full(len(self.rows), -1) if table.is_new else working_copy.old_rows(table.old_parents, node)
        """For each row, the row of the old table that it comes from, or -1."""
        self.in_full = False
        """Whether no old row is kept, because some change to the table has no special case confirmed."""
        self.kept, self.asked, self.inherited = (np.zeros(len(self.rows), bool) for _ in range(3))
        """Inherited rows are kept, but for an outcome other than the one that they were assessed for."""
        self.ruled_out = np.zeros(len(self.rows), bool)
        """The rows in which the node's own new outcomes cannot occur."""
        self.new_rows: dict[TableChange, Mask] = {}
        """The rows that each change does not keep."""
        self.regions: dict[TableChange, Mask] = {}
        """Those of them that no later change claims, which are the ones that its shortcut may derive."""
        self.axes: dict[str, tuple[int, ...]] = {}
        """The parents that matter to the shares of an outcome, or under an empty key to the new outcomes."""
        self.stands_for: Indices | None = None
        """For each row, the row whose question it shares, where that does not follow from the parents."""
        self.blocks: list[Block] = []
        self.copies: list[Copy] = []
        self.formulas: list[Formula] = []

    @property
    def numbers(self) -> int:
        """How many numbers its questions ask for."""
        return sum(len(block) * block.size for block in self.blocks)

    @property
    def row_size(self) -> int:
        """The numbers that a whole row costs."""
        return 1 if self.node.kind is Kind.UTILITY else self.node.width - 1

    @property
    def replaces_old_rows(self) -> bool:
        """Whether it asks anew for rows that the table had, and not only for those of new outcomes."""
        causes = {change.cause for change in self.table.changes}
        return not self.table.is_new and (self.in_full or not causes.isdisjoint({Cause.REASSESSED, Cause.NEW_PARENT}))

    @property
    def has_one_change(self) -> bool:
        return len(self.table.changes) == 1 and not self.stated.any()

    @cached_property
    def columns(self) -> Indices:
        """For each outcome, the old outcome that it is or is a part of, or -1."""
        return self.working_copy.old_outcomes(self.table.old, self.node)

    @cached_property
    def from_filler(self) -> Mask:
        """The rows whose old row was a filler, from which nothing may be derived."""
        return self.in_old_rows(filler_rows(self.table.old))

    def in_old_rows(self, old_rows: Mask) -> Mask:
        """Which rows come from one of these rows of the old table."""
        return np.append(old_rows, False)[self.sources]

    def old(self, rows: Indices) -> Array:
        """The old numbers for these rows. A new outcome has none, and each part of a split has the whole entry."""
        return np.where(self.columns < 0, 0, self.table.old.rows[self.sources[rows]][:, self.columns])

    def about(self, change: TableChange) -> Node:
        return self.working_copy.network.by_key[change.about]

    def is_own(self, change: TableChange) -> bool:
        return change.about == self.node.key

    def axis(self, change: TableChange) -> int:
        return self.node.parents.index(self.about(change).name)

    def changed(self, change: TableChange) -> Mask:
        """The new outcomes or the parts, as they are after all the operations."""
        return self.working_copy.successors(self.about(change), change.outcomes)

    def new_outcome_count(self, change: TableChange) -> int:
        """How many outcomes of a parent have new rows. A new parent has them for all but one."""
        return len(change.outcomes) or self.about(change).width - 1

    def at_stake(self, change: TableChange) -> tuple[Indices, int]:
        """The rows that a shortcut for this change has a say in, and the numbers that each costs without one."""
        if self.is_own(change) and change.cause in SPECIAL_CASES:
            own = (
                b for b in self.blocks if b.form is not Form.ROW and (b.whole.key if b.whole else "") == change.whole
            )
            return next(((block.rows, block.size) for block in own), (self.rows[:0], 0))
        keeps_nothing = self.in_full and (self.has_one_change or change.cause is Cause.NEW_TABLE)
        return self.rows if keeps_nothing else np.flatnonzero(self.regions[change]), self.row_size

    def saved_by_asking(self, change: TableChange, questions: int) -> int:
        """The numbers that are saved if this many questions settle all the rows at stake."""
        rows, size = self.at_stake(change)
        return max(0, len(rows) - questions) * size

    def rows_with(self, axis: int, outcomes: Mask) -> Mask:
        return outcomes[outcomes_in(self.rows, self.parents, axis)]

    def moved(self, rows: Indices, axis: int, outcome: int | Indices) -> Indices:
        """The rows that differ from these only in having this outcome of one parent."""
        return rows + (outcome - outcomes_in(rows, self.parents, axis)) * stride(self.parents, axis)

    def along(self, axis: int) -> Indices:
        """The rows, as an array (combinations of the other parents, outcomes of this one)."""
        grid = self.rows.reshape(self.node.table.shape[:-1])
        return np.moveaxis(grid, axis, -1).reshape(-1, self.parents[axis].width)

    def name(self, row: int) -> str:
        return row_name(self.node.name, self.working_copy.network.given(self.node.name, int(row)))

    def ask_rows(self, rows: Mask, axes: tuple[int, ...]) -> None:
        """Ask for these rows whole. Those that agree on the parents in `axes` share one question."""
        form = Form.UTILITY if self.node.kind is Kind.UTILITY else Form.ROW
        columns, remainder = np.split(np.arange(self.node.width), [self.row_size])
        self.add(Block(self.node, self.parents, form, columns, remainder, np.flatnonzero(rows), axes))

    def add(self, block: Block) -> None:
        if block.rows.size and block.size:
            self.blocks.append(replace(block, stands_for=self.stands_for))

    def derive(self, formula: Formula) -> None:
        self.asked[formula.rows] = False
        self.formulas.append(formula)
