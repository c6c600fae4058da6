"""Only these parents matter to the new numbers, so they are asked once for each combination of those."""

from elicitation.core.changes import Cause, Change
from elicitation.core.shortcuts.conditions import needs_special_case
from elicitation.core.worksheet import Cases, Confirmed, Picks, Worksheet


def obstacle(sheet: Worksheet, change: Change, cases: Cases) -> str:
    own = [other for other in sheet.table.changes if sheet.is_own(other) and other is not change]
    if sheet.is_own(change) and (
        change.whole not in sheet.table.old.outcome_keys
        if change.cause is Cause.SPLIT
        else any(other.cause is Cause.NEW_OUTCOMES for other in own)
    ):
        return "the same question also covers the outcomes of another operation"
    return needs_special_case(sheet, change, cases)


def picks(sheet: Worksheet, change: Change) -> Picks:
    return []


def fewest_rows(sheet: Worksheet, change: Change) -> int:
    if sheet.is_own(change):
        return 1
    return len(change.outcomes) or sheet.about(change).width - 1


def apply(sheet: Worksheet, change: Change, confirmed: Confirmed) -> None:
    matter = {*confirmed.parents, sheet.about(change).name}
    axes = tuple(axis for axis, name in enumerate(sheet.node.parents) if name in matter)
    if sheet.is_own(change):
        sheet.axes[change.whole] = axes
    else:
        sheet.ask_rows(sheet.regions[change], axes)
        sheet.asked[sheet.regions[change]] = False
