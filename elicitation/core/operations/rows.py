"""The operations on a table's rows: having an expert give them again, stating them, and accepting their fillers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, StrictBool

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.operations.base import NODE, ROW, BaseOperation, Claim, ClaimedRows, Reference
from elicitation.core.operations.translation import Translation
from elicitation.core.tables import estimated_rows, filler_rows, fillers
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name, Number, Shape
from groundwork.wording import counted, quoted, row_name
from networks.core import inference
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.origins import Origin
from networks.core.validation import EXACT, ROUNDING


class Reassess(BaseOperation):
    op: Literal["reassess"]
    node: Annotated[Name, NODE]
    given: Annotated[dict[Name, Name], ROW] = {}
    only_fillers: Annotated[StrictBool, Field(description="Only the rows that are not assessed.")] = False
    only_estimated: Annotated[StrictBool, Field(description="Only the rows that were estimated.")] = False

    def __str__(self) -> str:
        if self.only_estimated:
            return f"Assess the {'missing and ' * self.only_fillers}estimated rows of {row_name(self.node, self.given)}"
        return f"{'Assess the missing rows of' if self.only_fillers else 'Reassess'} {row_name(self.node, self.given)}"

    def apply(self, working_copy: WorkingCopy) -> None:
        node, rows = working_copy.with_table(self.node), None
        _positions(working_copy, node, self.given)
        if self.only_fillers and not (rows := filler_rows(working_copy.opened(node).old)).any():
            raise Error(f'No row of "{node.name}" holds a filler.')
        if self.only_estimated:
            if not (estimated := estimated_rows(working_copy.opened(node).old)).any():
                raise Error(f'No row of "{node.name}" is estimated.')
            rows = estimated if rows is None else rows | estimated
        change = TableChange(
            Cause.REASSESSED, working_copy.operation, node.key, given=working_copy.keyed(self.given), rows=rows
        )
        working_copy.change([], {node.name: change})

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        if self.only_fillers or self.only_estimated:
            return []
        return [ClaimedRows(working_copy.network[self.node].key, working_copy.keyed(self.given))]


class AcceptFillers(BaseOperation):
    op: Literal["accept_fillers"]
    node: Annotated[Name | None, NODE] = None

    def __str__(self) -> str:
        return (
            f"Accept the fillers in the rows {f'of {quoted([self.node])} ' if self.node else ''}that are not assessed"
        )

    def apply(self, working_copy: WorkingCopy) -> None:
        for node in [working_copy.with_table(self.node)] if self.node else working_copy.network:
            table = working_copy.open.get(node.key)
            if not (table.old if table else node).unassessed_rows.size:
                continue
            working_copy.stated.add(node.key)
            if table:
                working_copy.open[node.key] = replace(table, old=_accepted(table.old))
            else:
                working_copy.put(_accepted(node))


def _accepted(node: Node) -> Node:
    return inference.accept_fillers(Network.of("", [node]))[node.name]


class RowShape(Shape):
    """Every parent's outcome, and a number for every outcome of the node (or the one utility)."""

    given: dict[Name, Name] = {}
    numbers: list[Number]

    def translated(self, to: Translation, node: str) -> "RowShape":
        return RowShape(given=to.given(self.given), numbers=to.numbers(node, self.numbers))


ROWS = Reference(lambda to, op, rows: [row.translated(to, op.node) for row in rows])


class SetRows(BaseOperation):
    op: Literal["set_rows"]
    node: Annotated[Name, NODE]
    rows: Annotated[list[RowShape], Field(min_length=1), ROWS]
    origin: Literal["imported", "assessed", "derived"] = "assessed"

    def __str__(self) -> str:
        return f'Set {counted(len(self.rows), "row")} of "{self.node}"'

    def apply(self, working_copy: WorkingCopy) -> None:
        node = working_copy.with_table(self.node)
        table, origins = node.table.copy(), node.origins.copy()
        replaceable = fillers(origins)
        done = set()
        for row in self.rows:
            at = tuple(_positions(working_copy, node, row.given))
            if missing := [parent for parent in node.parents if parent not in row.given]:
                raise Error(f"The row {row_name(node.name, row.given)} also needs an outcome of {quoted(missing)}.")
            if at in done:
                raise Error(f"The row {row_name(node.name, row.given)} is given twice.")
            done.add(at)
            numbers = _numbers(node, row)
            origins[at] = np.where(replaceable[at] | (numbers != table[at]), Origin[self.origin.upper()], origins[at])
            table[at] = numbers
        working_copy.put(edited := replace(node, table=table, origins=origins))
        if not edited.unassessed_rows.size:
            working_copy.open.pop(node.key, None)

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        """Rows that it sets in an open table stand beside fillers, and are not compared with the old ones."""
        key = working_copy.network[self.node].key
        return [ClaimedRows(key, working_copy.keyed(row.given)) for row in self.rows if key in working_copy.open]


def _positions(working_copy: WorkingCopy, node: Node, given: dict[str, str]) -> list[int | None]:
    """For each parent, the index of the outcome that is given for it, if any. A node that is no parent is refused."""
    if strangers := [name for name in given if name not in node.parents]:
        known = f"Its parents are {quoted(node.parents)}." if node.parents else "It has none."
        raise Error(f'{quoted(strangers)} is not a parent of "{node.name}". {known}')
    return [working_copy.network[name].index(given[name]) if name in given else None for name in node.parents]


def _numbers(node: Node, row: RowShape) -> Array:
    numbers, place = np.array(row.numbers), f"The row {row_name(node.name, row.given)}"
    if len(numbers) != node.width:
        raise Error(f"{place} has {counted(len(numbers), 'number')}, and needs {node.width}.")
    if node.kind is Kind.UTILITY:
        return numbers
    if numbers.min() < 0:
        raise Error(f"{place} has a negative number.")
    if abs((total := sum(row.numbers)) - 1) > ROUNDING:
        raise Error(f"{place} sums to {total:.6g}, and should sum to 1.")
    return numbers / total if abs(total - 1) > EXACT else numbers
