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


def obstacle(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    return needs_special_case(worksheet, change, cases) or needs_own_question(worksheet, change)


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    others = np.array([parent is not worksheet.about(change) for parent in worksheet.parents], bool)
    return [Parameter("Tick those that matter, if any", None, others, many=True)]


def saves(worksheet: Worksheet, change: TableChange) -> int:
    return worksheet.saved_by_asking(change, 1 if worksheet.is_own(change) else worksheet.new_outcome_count(change))


def apply(worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    matter = {*confirmed.parents, worksheet.about(change).name}
    axes = tuple(axis for axis, name in enumerate(worksheet.node.parents) if name in matter)
    if worksheet.is_own(change):
        worksheet.axes[change.whole] = axes
    else:
        worksheet.ask_rows(worksheet.regions[change], axes)
        worksheet.asked[worksheet.regions[change]] = False
