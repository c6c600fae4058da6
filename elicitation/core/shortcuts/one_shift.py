"""The shortcut "one shift": the change multiplies the odds by the same ratios, whatever the other parents are.

For each new outcome (or part, or other outcome of a new parent) one reference row is asked. Its ratios to the old
row that it is likened to, r(y) = answer(y) / old(y), give the rest: new(y) ∝ r(y) old(y).
"""

from functools import partial

import numpy as np

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Formula, Worksheet
from elicitation.core.shortcuts import conditions
from groundwork.errors import Error
from networks.core.network import Network
from networks.core.node import Array, Indices

CHANCE = 1 / 50


def statement(terms: Terms) -> str:
    what = terms.any_new or f"each kind of {terms.about}"
    return f"Whatever the other circumstances, {what} makes the same difference to the odds for {terms.table}."


def obstacle(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    return (
        conditions.needs_parent(worksheet, change)
        or conditions.needs_special_case(worksheet, change, cases)
        or conditions.needs_formula(worksheet)
    )


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    return conditions.existing_outcome(worksheet, change, "A difference compared with which?")


def saves(worksheet: Worksheet, change: TableChange) -> int:
    return worksheet.saved_by_asking(change, worksheet.new_outcome_count(change))


def apply(worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    grid = worksheet.along(worksheet.axis(change))
    new = grid[:, worksheet.regions[change][grid[0]]].T
    like = (
        grid[:, confirmed.outcomes[worksheet.about(change).name]] if change.cause is Cause.NEW_OUTCOMES else grid[:, 0]
    )
    for rows in new:
        source = rows if change.cause is Cause.SPLIT else like
        old, usable = worksheet.old(source), ~worksheet.from_filler[source]
        best, covered = conditions.reference(old, usable, usable)
        if (others := covered[covered != best]).size:
            shifted = partial(_shifted, worksheet, rows[best], old[best], rows[others], old[others])
            worksheet.derive(Formula(rows[others], rows[[best]], shifted))


def _shifted(
    worksheet: Worksheet, asked: int, asked_old: Array, rows: Indices, old: Array, table: Array, network: Network
) -> tuple[Array, None]:
    advice = "Revise that answer, or withdraw the shortcut."
    if table[asked][asked_old == 0].any():
        raise Error(
            f"The answer for {worksheet.name(asked)} allows an impossible outcome, which no shift can. {advice}"
        )
    shifted = old * table[asked] / np.where(asked_old > 0, asked_old, 1)
    totals = shifted.sum(axis=1, keepdims=True)
    if not totals.all():
        empty = worksheet.name(rows[totals.argmin()])
        raise Error(f"The shift in the answer for {worksheet.name(asked)} rules out every outcome of {empty}. {advice}")
    return shifted / totals, None
