"""The shortcut "still impossible": what the old table ruled out stays at zero, and is not asked.

New outcomes are likened to the old ones that are nearest to them, such as the grades on either side. In the node's
own table they then occur only in rows where one of those can. In a child's table a new row allows only what the rows
for those outcomes allow. The parts of a split go by their whole, and a new parent's rows by the old row.
"""

import numpy as np

from elicitation.core.open_tables import Cause, Mask, TableChange
from elicitation.core.questions.blocks import Block, Form
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Formula, Worksheet
from elicitation.core.shortcuts import conditions

CHANCE = 1 / 4


def statement(terms: Terms) -> str:
    if terms.is_own:
        where = "only in circumstances where one of the kinds nearest to it can occur"
        return f"{terms.about} can be {terms.any_new} {where}."
    if terms.cause is Cause.NEW_OUTCOMES:
        return f"{terms.in_new_rows}, {terms.table} can only be what it can be with the nearest kinds of {terms.about}."
    return f"{terms.in_new_rows}, whatever is impossible for {terms.table} today stays impossible."


def obstacle(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    if worksheet.is_own(change) and change.cause is Cause.SPLIT:
        return "splitting a zero costs no question anyway"
    return conditions.needs_special_case(worksheet, change, cases) or conditions.needs_formula(worksheet)


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    prompt = "Tick the kinds of {node} that are nearest, such as the grades on either side"
    return conditions.existing_outcome(worksheet, change, prompt, many=True)


def saves(worksheet: Worksheet, change: TableChange) -> int:
    """The saving is greatest where the expert names a single nearest outcome."""
    alone = [[i] for nearest in parameters(worksheet, change) for i in np.flatnonzero(nearest.allowed).tolist()] or [[]]
    zeros = max(int((~_possible(worksheet, change, nearest)).sum()) for nearest in alone)
    return zeros * (len(change.outcomes) if worksheet.is_own(change) else 1)


def apply(worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    possible = _possible(worksheet, change, list(confirmed.nearest))
    if worksheet.is_own(change):
        worksheet.ruled_out = ~possible
        return
    rows = np.flatnonzero(worksheet.regions[change])
    worksheet.asked[rows] = False
    is_certain = possible.sum(axis=1) == 1
    if is_certain.any():
        certain = possible[is_certain].astype(float)
        worksheet.derive(Formula(rows[is_certain], rows[:0], lambda table, network: (certain, None)))
    patterns, pattern_of = np.unique(possible, axis=0, return_inverse=True)
    for n, outcomes in enumerate(map(np.flatnonzero, patterns)):
        alike = rows[pattern_of == n]
        worksheet.add(
            Block(worksheet.node, worksheet.parents, Form.ROW, outcomes[:-1], outcomes[-1:], alike, worksheet.all_axes)
        )


def _possible(worksheet: Worksheet, change: TableChange, nearest: list[int]) -> Mask:
    """In the own table, the rows that allow the new outcomes. In a child's, the outcomes that each new row allows."""
    if worksheet.is_own(change):
        entries = worksheet.table.old.rows[np.ix_(worksheet.sources, worksheet.columns[nearest])]
        return np.asarray(entries.any(axis=1) | worksheet.from_filler)
    rows = np.flatnonzero(worksheet.regions[change])
    likened = [worksheet.moved(rows, worksheet.axis(change), outcome) for outcome in nearest] or [rows]
    return np.any([(worksheet.old(like) > 0) | worksheet.from_filler[like, None] for like in likened], axis=0)
