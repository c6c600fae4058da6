"""The shortcut "same as": a new outcome's rows are copied from an old outcome's, and a part's from its whole."""

import numpy as np

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Copy, Worksheet
from elicitation.core.shortcuts.conditions import existing_outcome, needs_parent, needs_special_case
from networks.core.node import Indices

CHANCE = 1 / 20


def statement(terms: Terms) -> str:
    if terms.cause is Cause.SPLIT:
        parts = f"whether {terms.about} is {terms.any_new}"
        return f"For {terms.table}, it makes no difference {parts}: each acts as {terms.whole} did."
    return f"For {terms.table}, {terms.any_new} acts just like another kind of {terms.about}."


def obstacle(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    if change.cause is Cause.NEW_PARENT:
        return "a new parent whose outcomes all act alike needs no arc"
    return needs_parent(worksheet, change) or needs_special_case(worksheet, change, cases)


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    return existing_outcome(worksheet, change, "Which one?")


def saves(worksheet: Worksheet, change: TableChange) -> int:
    return worksheet.saved_by_asking(change, 0)


def apply(worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    rows, axis = np.flatnonzero(worksheet.regions[change]), worksheet.axis(change)
    if change.cause is Cause.SPLIT:
        sources = worksheet.moved(rows, axis, int(worksheet.changed(change).argmax()))
        _inherit(worksheet, change, rows[rows == sources])
    else:
        sources = worksheet.moved(rows, axis, confirmed.outcomes[worksheet.about(change).name])
    copied = (rows != sources) & ~(worksheet.kept & worksheet.from_filler)[sources]
    worksheet.asked[rows[copied]] = False
    worksheet.copies.append(Copy(rows[copied], sources[copied]))


def _inherit(worksheet: Worksheet, change: TableChange, rows: Indices) -> None:
    """The first part takes the whole's old rows, where the table's other changes keep them."""
    lost = worksheet.in_full | worksheet.from_filler | (worksheet.sources < 0)
    for other, new in worksheet.new_rows.items():
        lost |= new & (other is not change)
    rows = rows[~lost[rows]]
    worksheet.kept[rows], worksheet.inherited[rows], worksheet.asked[rows] = True, True, False
