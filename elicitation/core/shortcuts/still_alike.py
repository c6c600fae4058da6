"""The shortcut "still alike": rows that had the same old numbers get the same new ones, so one is asked for all.

Whoever made a large table seldom judged every row. Its equal rows record which distinctions did not matter, and a
change is unlikely to make them matter. In a node's own table the circumstances are its rows. In a child's table they
are the combinations of the other parents, and two are alike if they agree for every old outcome of the changed one.
"""

from contextlib import suppress

import numpy as np

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.stopping import reach
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Worksheet
from elicitation.core.shortcuts import conditions
from groundwork.errors import TooLarge
from networks.core.node import Indices

CHANCE = 1 / 4


def statement(terms: Terms) -> str:
    alike = f"Where two circumstances have the same figures for {terms.table} today"
    if not terms.is_own:
        where = f"where {terms.about} is {terms.any_new}" if terms.any_new else f"for any {terms.about}"
        return f"{alike}, they stay the same as each other {where}."
    if terms.cause is Cause.SPLIT:
        return f"{alike}, {terms.whole} divides into {terms.all_new} in the same way in both."
    return f"{alike}, {terms.any_new} is as common in one as in the other."


def obstacle(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    return conditions.needs_special_case(worksheet, change, cases) or conditions.needs_one_change(worksheet)


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    return []


def saves(worksheet: Worksheet, change: TableChange) -> int:
    rows, _ = worksheet.at_stake(change)
    return worksheet.saved_by_asking(change, len(np.unique(_kinds(worksheet, change)[rows])))


def apply(worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    kinds, cannot_occur = _kinds(worksheet, change), np.zeros(len(worksheet.rows), bool)
    with suppress(TooLarge):
        cannot_occur = reach(worksheet.working_copy.network, [worksheet.node.name])[worksheet.node.name] == 0
    # The row that is asked is the first of its kind that an expert can have met.
    order = np.argsort(cannot_occur, kind="stable")
    _, first, kind = np.unique(kinds[order], return_index=True, return_inverse=True)
    worksheet.stands_for = np.empty_like(order)
    worksheet.stands_for[order] = order[first][kind]


def _kinds(worksheet: Worksheet, change: TableChange) -> Indices:
    """For each row, the first row that is like it. Fillers are like nothing, since their being equal says nothing."""
    grid = worksheet.rows[:, None] if worksheet.is_own(change) else worksheet.along(worksheet.axis(change))
    known = grid[:, worksheet.sources[grid[0]] >= 0]
    old, has_filler = (
        worksheet.table.old.rows[worksheet.sources[known]],
        np.asarray(worksheet.from_filler[known].any(axis=1)),
    )
    seen: dict[bytes, int] = {}
    first = [n if has_filler[n] else seen.setdefault(numbers.tobytes(), n) for n, numbers in enumerate(old)]
    kinds = np.empty_like(worksheet.rows)
    kinds[grid] = grid[first]
    return kinds
