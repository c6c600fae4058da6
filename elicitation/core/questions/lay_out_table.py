"""Decides which rows of one table keep their old numbers, which are derived and which are asked.

The paper's special cases are applied first, then the shortcuts, and what is left becomes questions.
"""

from collections.abc import Mapping

import numpy as np

from elicitation.core.open_tables import SPECIAL_CASES, Cause, Mask, OpenTable, TableChange
from elicitation.core.questions.blocks import Block, Form
from elicitation.core.questions.worksheet import ConfirmedCases, Worksheet
from elicitation.core.shortcuts import SHORTCUTS
from elicitation.core.special_cases import assumed_constant, ignored_outcome, split_outcome
from elicitation.core.tables import unassessed
from elicitation.core.working_copy import WorkingCopy
from networks.core.node import Node

Confirmations = Mapping[tuple[str, TableChange], ConfirmedCases]
"""The cases that are confirmed, for each pair of a table's key and a change to that table."""


def lay_out(
    working_copy: WorkingCopy, node: Node, confirmations: Confirmations, woken: Mask | None = None
) -> Worksheet:
    """Decide which rows of the node's table are kept, derived or asked. `woken` marks fillers to be asked too."""
    worksheet = Worksheet(
        working_copy, node, working_copy.open.get(node.key) or OpenTable(node, working_copy.parents(node))
    )
    woken = np.zeros(len(worksheet.rows), bool) if woken is None else woken
    worksheet.stated &= ~woken
    cases = {change: confirmations.get((node.key, change), {}) for change in worksheet.table.changes}
    for change in cases:
        if (rows := _not_kept(worksheet, change, cases[change])) is None:
            worksheet.in_full, rows = True, np.zeros(len(worksheet.rows), bool)
        worksheet.new_rows[change] = rows

    claimed = worksheet.stated.copy()
    for change in sorted(cases, key=lambda change: (change.cause is not Cause.REASSESSED, -change.operation)):
        worksheet.regions[change] = worksheet.new_rows[change] & ~claimed
        claimed |= worksheet.new_rows[change]
    if not worksheet.in_full:
        worksheet.kept = ~claimed & (worksheet.sources >= 0) & ~woken
    worksheet.asked = ~worksheet.kept & ~worksheet.stated

    for change in cases:
        for case in cases[change].keys() & SHORTCUTS.keys():
            SHORTCUTS[case].apply(worksheet, change, cases[change][case])
    worksheet.ask_rows(worksheet.asked, worksheet.all_axes)
    if worksheet.kept.any():
        _ask_own_outcomes(worksheet)
    return worksheet


def _not_kept(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> Mask | None:
    """The rows for which a change leaves no old numbers, or None if the whole table must be asked afresh."""
    if change.cause is Cause.REASSESSED:
        return _reassessed(worksheet, change)
    if SPECIAL_CASES.get(change.cause) not in cases:
        return None
    if worksheet.is_own(change):
        return np.zeros(len(worksheet.rows), bool)
    if change.cause is Cause.NEW_OUTCOMES:
        asked = ignored_outcome.asked_of_child(worksheet.changed(change))
    elif change.cause is Cause.SPLIT:
        asked = split_outcome.asked_of_child(worksheet.changed(change))
    else:
        parent = worksheet.about(change)
        asked = assumed_constant.asked_of_child(parent.width, cases["assumed_constant"].outcomes[parent.name])
    return worksheet.rows_with(worksheet.axis(change), asked)


def _reassessed(worksheet: Worksheet, change: TableChange) -> Mask:
    rows = np.ones(len(worksheet.rows), bool) if change.rows is None else worksheet.in_old_rows(change.rows)
    for axis, parent in enumerate(worksheet.parents):
        if parent.key in change.given:
            rows &= worksheet.rows_with(axis, worksheet.working_copy.successors(parent, [change.given[parent.key]]))
    return rows


def _ask_own_outcomes(worksheet: Worksheet) -> None:
    """In the kept rows, ask for the node's new outcomes, and for the shares of each outcome that was split."""
    node, old, every = worksheet.node, worksheet.table.old, worksheet.all_axes
    rows = np.flatnonzero(worksheet.kept & ~worksheet.in_old_rows(unassessed(old).ravel()))
    new, others = np.flatnonzero(worksheet.columns < 0), np.flatnonzero(worksheet.columns >= 0)
    possible = rows[~worksheet.ruled_out[rows]]
    worksheet.add(
        Block(node, worksheet.parents, Form.NEW_OUTCOMES, new, others, possible, worksheet.axes.get("", every))
    )
    for index in np.flatnonzero(np.bincount(worksheet.columns[others]) > 1):
        key, parts = old.outcome_keys[index], np.flatnonzero(worksheet.columns == index)
        free = rows[~split_outcome.forced(worksheet.old(rows), parts)]
        axes = worksheet.axes.get(key, every)
        worksheet.add(
            Block(
                node,
                worksheet.parents,
                Form.SHARES,
                parts[:-1],
                parts[-1:],
                free,
                axes,
                worksheet.working_copy.former[node.key, key],
            )
        )
