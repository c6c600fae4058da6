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


def lay_out(draft: WorkingCopy, node: Node, confirmations: Confirmations, woken: Mask | None = None) -> Worksheet:
    """Decide which rows of the node's table are kept, derived or asked. `woken` marks fillers to be asked too."""
    sheet = Worksheet(draft, node, draft.open.get(node.key) or OpenTable(node, draft.parents(node)))
    woken = np.zeros(len(sheet.rows), bool) if woken is None else woken
    sheet.stated &= ~woken
    cases = {change: confirmations.get((node.key, change), {}) for change in sheet.table.changes}
    for change in cases:
        if (rows := _not_kept(sheet, change, cases[change])) is None:
            sheet.in_full, rows = True, np.zeros(len(sheet.rows), bool)
        sheet.new_rows[change] = rows

    claimed = sheet.stated.copy()
    for change in sorted(cases, key=lambda change: (change.cause is not Cause.REASSESSED, -change.operation)):
        sheet.regions[change] = sheet.new_rows[change] & ~claimed
        claimed |= sheet.new_rows[change]
    if not sheet.in_full:
        sheet.kept = ~claimed & (sheet.sources >= 0) & ~woken
    sheet.asked = ~sheet.kept & ~sheet.stated

    for change in cases:
        for case in cases[change].keys() & SHORTCUTS.keys():
            SHORTCUTS[case].apply(sheet, change, cases[change][case])
    sheet.ask_rows(sheet.asked, sheet.all_axes)
    if sheet.kept.any():
        _ask_own_outcomes(sheet)
    return sheet


def _not_kept(sheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> Mask | None:
    """The rows for which a change leaves no old numbers, or None if the whole table must be asked afresh."""
    if change.cause is Cause.REASSESSED:
        return _reassessed(sheet, change)
    if SPECIAL_CASES.get(change.cause) not in cases:
        return None
    if sheet.is_own(change):
        return np.zeros(len(sheet.rows), bool)
    if change.cause is Cause.NEW_OUTCOMES:
        asked = ignored_outcome.asked_of_child(sheet.changed(change))
    elif change.cause is Cause.SPLIT:
        asked = split_outcome.asked_of_child(sheet.changed(change))
    else:
        parent = sheet.about(change)
        asked = assumed_constant.asked_of_child(parent.width, cases["assumed_constant"].outcomes[parent.name])
    return sheet.rows_with(sheet.axis(change), asked)


def _reassessed(sheet: Worksheet, change: TableChange) -> Mask:
    rows = np.ones(len(sheet.rows), bool) if change.rows is None else sheet.in_old_rows(change.rows)
    for axis, parent in enumerate(sheet.parents):
        if parent.key in change.given:
            rows &= sheet.rows_with(axis, sheet.draft.successors(parent, [change.given[parent.key]]))
    return rows


def _ask_own_outcomes(sheet: Worksheet) -> None:
    """In the kept rows, ask for the node's new outcomes, and for the shares of each outcome that was split."""
    node, old, every = sheet.node, sheet.table.old, sheet.all_axes
    rows = np.flatnonzero(sheet.kept & ~sheet.in_old_rows(unassessed(old).ravel()))
    new, others = np.flatnonzero(sheet.columns < 0), np.flatnonzero(sheet.columns >= 0)
    possible = rows[~sheet.ruled_out[rows]]
    sheet.add(Block(node, sheet.parents, Form.NEW_OUTCOMES, new, others, possible, sheet.axes.get("", every)))
    for index in np.flatnonzero(np.bincount(sheet.columns[others]) > 1):
        key, parts = old.outcome_keys[index], np.flatnonzero(sheet.columns == index)
        free = rows[~split_outcome.forced(sheet.old(rows), parts)]
        axes = sheet.axes.get(key, every)
        sheet.add(
            Block(
                node, sheet.parents, Form.SHARES, parts[:-1], parts[-1:], free, axes, sheet.draft.former[node.key, key]
            )
        )
