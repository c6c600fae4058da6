"""Only parents: the new numbers ignore the other parents, so rows that differ in those alone share a question."""

from elicitation.core.changes import Change
from elicitation.core.shortcuts.conditions import needs_own_question, needs_special_case
from elicitation.core.worksheet import Cases, Confirmed, Picks, Worksheet


def obstacle(sheet: Worksheet, change: Change, cases: Cases) -> str:
    return needs_special_case(sheet, change, cases) or needs_own_question(sheet, change)


def picks(sheet: Worksheet, change: Change) -> Picks:
    return []


def saves(sheet: Worksheet, change: Change) -> int:
    return sheet.saved_by_asking(change, 1 if sheet.is_own(change) else sheet.new_outcome_count(change))


def apply(sheet: Worksheet, change: Change, confirmed: Confirmed) -> None:
    matter = {*confirmed.parents, sheet.about(change).name}
    axes = tuple(axis for axis, name in enumerate(sheet.node.parents) if name in matter)
    if sheet.is_own(change):
        sheet.axes[change.whole] = axes
    else:
        sheet.ask_rows(sheet.regions[change], axes)
        sheet.asked[sheet.regions[change]] = False
