"""The shortcut "same as": a new outcome's rows are copied from an old outcome's, and a part's from its whole."""

import numpy as np

from elicitation.core.open_tables import Cause, Indices, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Copy, Worksheet
from elicitation.core.shortcuts.conditions import existing_outcome, needs_parent, needs_special_case

CHANCE = 1 / 20


def statement(terms: Terms) -> str:
    if terms.cause is Cause.SPLIT:
        parts = f"whether {terms.about} is {terms.any_new}"
        return f"For {terms.table}, it makes no difference {parts}: each acts as {terms.whole} did."
    return f"For {terms.table}, {terms.any_new} acts just like another kind of {terms.about}."


def obstacle(sheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    if change.cause is Cause.NEW_PARENT:
        return "a new parent whose outcomes all act alike needs no arc"
    return needs_parent(sheet, change) or needs_special_case(sheet, change, cases)


def parameters(sheet: Worksheet, change: TableChange) -> list[Parameter]:
    return existing_outcome(sheet, change, "Which one?")


def saves(sheet: Worksheet, change: TableChange) -> int:
    return sheet.saved_by_asking(change, 0)


def apply(sheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    rows, axis = np.flatnonzero(sheet.regions[change]), sheet.axis(change)
    if change.cause is Cause.SPLIT:
        sources = sheet.moved(rows, axis, int(sheet.changed(change).argmax()))
        _inherit(sheet, change, rows[rows == sources])
    else:
        sources = sheet.moved(rows, axis, confirmed.outcomes[sheet.about(change).name])
    copied = (rows != sources) & ~(sheet.kept & sheet.from_filler)[sources]
    sheet.asked[rows[copied]] = False
    sheet.copies.append(Copy(rows[copied], sources[copied]))


def _inherit(sheet: Worksheet, change: TableChange, rows: Indices) -> None:
    """The first part takes the whole's old rows, where the table's other changes keep them."""
    lost = sheet.in_full | sheet.from_filler | (sheet.sources < 0)
    for other, new in sheet.new_rows.items():
        lost |= new & (other is not change)
    rows = rows[~lost[rows]]
    sheet.kept[rows], sheet.inherited[rows], sheet.asked[rows] = True, True, False
