"""The shortcut "only parents": the new numbers depend on only some parents, so rows that agree on those share one
question.
"""

import numpy as np

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Worksheet
from elicitation.core.shortcuts.conditions import needs_own_question, needs_special_case

CHANCE = 1 / 20


def statement(terms: Terms) -> str:
    if not terms.is_own:
        return f"{terms.in_new_rows}, {terms.table} depends on only some of the other circumstances, or on none."
    if terms.cause is Cause.SPLIT:
        return f"How {terms.whole} divides into {terms.all_new} depends on only some circumstances, or on none."
    return f"How often {terms.about} is {terms.any_new} depends on only some of the circumstances, or on none."


def obstacle(sheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    return needs_special_case(sheet, change, cases) or needs_own_question(sheet, change)


def parameters(sheet: Worksheet, change: TableChange) -> list[Parameter]:
    others = np.array([parent is not sheet.about(change) for parent in sheet.parents], bool)
    return [Parameter("Tick those that matter, if any", None, others, many=True)]


def saves(sheet: Worksheet, change: TableChange) -> int:
    return sheet.saved_by_asking(change, 1 if sheet.is_own(change) else sheet.new_outcome_count(change))


def apply(sheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    matter = {*confirmed.parents, sheet.about(change).name}
    axes = tuple(axis for axis, name in enumerate(sheet.node.parents) if name in matter)
    if sheet.is_own(change):
        sheet.axes[change.whole] = axes
    else:
        sheet.ask_rows(sheet.regions[change], axes)
        sheet.asked[sheet.regions[change]] = False
