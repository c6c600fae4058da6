"""Still impossible: what the old table ruled out stays ruled out, so those entries are zero and are not asked.

New outcomes are likened to the old ones that are nearest to them, such as the grades on either side. In the node's
own table they then occur only in rows where one of those can. In a child's table a new row allows only what the rows
for those outcomes allow. The parts of a split go by their whole, and a new parent's rows by the old row.
"""

import numpy as np

from elicitation.core.changes import Cause, Change, Mask
from elicitation.core.questions import Block, Form
from elicitation.core.shortcuts import conditions
from elicitation.core.worksheet import Cases, Confirmed, Formula, Pick, Picks, Worksheet


def obstacle(sheet: Worksheet, change: Change, cases: Cases) -> str:
    if sheet.is_own(change) and change.cause is Cause.SPLIT:
        return "splitting a zero costs no question anyway"
    return conditions.needs_special_case(sheet, change, cases) or conditions.needs_formula(sheet)


def picks(sheet: Worksheet, change: Change) -> Picks:
    return [Pick(pick.node, pick.allowed, many=True) for pick in conditions.existing_outcome(sheet, change)]


def saves(sheet: Worksheet, change: Change) -> int:
    """It is most where a single outcome is named."""
    alone = [[index] for pick in picks(sheet, change) for index in np.flatnonzero(pick.allowed).tolist()] or [[]]
    zeros = max(int((~_possible(sheet, change, nearest)).sum()) for nearest in alone)
    return zeros * (len(change.outcomes) if sheet.is_own(change) else 1)


def apply(sheet: Worksheet, change: Change, confirmed: Confirmed) -> None:
    possible = _possible(sheet, change, list(confirmed.nearest))
    if sheet.is_own(change):
        sheet.ruled_out = ~possible
        return
    rows = np.flatnonzero(sheet.regions[change])
    sheet.asked[rows] = False
    is_certain = possible.sum(axis=1) == 1
    if is_certain.any():
        certain = possible[is_certain].astype(float)
        sheet.derive(Formula(rows[is_certain], rows[:0], lambda table, network: (certain, None)))
    patterns, pattern_of = np.unique(possible, axis=0, return_inverse=True)
    for n, outcomes in enumerate(map(np.flatnonzero, patterns)):
        alike = rows[pattern_of == n]
        sheet.add(Block(sheet.node, sheet.parents, Form.ROW, outcomes[:-1], outcomes[-1:], alike, sheet.all_axes))


def _possible(sheet: Worksheet, change: Change, nearest: list[int]) -> Mask:
    """In the own table, the rows that allow the new outcomes. In a child's, the outcomes that each new row allows."""
    if sheet.is_own(change):
        entries = sheet.table.old.rows[np.ix_(sheet.sources, sheet.columns[nearest])]
        return np.asarray(entries.any(axis=1) | sheet.from_filler)
    rows = np.flatnonzero(sheet.regions[change])
    likened = [sheet.moved(rows, sheet.axis(change), outcome) for outcome in nearest] or [rows]
    return np.any([(sheet.old(like) > 0) | sheet.from_filler[like, None] for like in likened], axis=0)
