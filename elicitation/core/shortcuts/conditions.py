"""Preconditions that several shortcuts share. Each `needs_` function says why its condition fails, or returns ""."""

import numpy as np

from elicitation.core.open_tables import SPECIAL_CASES, Cause, Mask, TableChange
from elicitation.core.questions.confirmable import Parameter
from elicitation.core.questions.worksheet import ConfirmedCases, Worksheet
from networks.core.node import Array, Indices


def needs_special_case(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    if worksheet.table.is_new or change.cause not in SPECIAL_CASES:
        return "it builds on old numbers that are kept, and here there are none"
    if SPECIAL_CASES[change.cause] not in cases:
        return f'it builds on the case "{SPECIAL_CASES[change.cause]}", so confirm that too'
    if not set(change.outcomes) <= set(worksheet.about(change).outcome_keys):
        return "a later operation changes the same outcomes again"
    return ""


def needs_own_question(worksheet: Worksheet, change: TableChange) -> str:
    """In a node's own table, one question covers all its new outcomes, and one all the parts of an old outcome."""
    if change.cause is Cause.SPLIT:
        shared = change.whole not in worksheet.table.old.outcome_keys
    else:
        shared = sum(worksheet.is_own(other) and other.cause is change.cause for other in worksheet.table.changes) > 1
    return "the same question also covers another operation's outcomes" if shared and worksheet.is_own(change) else ""


def needs_parent(worksheet: Worksheet, change: TableChange) -> str:
    return "it is for a change to a parent, not to the table's own node" if worksheet.is_own(change) else ""


def needs_probabilities(worksheet: Worksheet) -> str:
    return "" if worksheet.node.width > 1 else "it is for a table of probabilities"


def needs_one_change(worksheet: Worksheet) -> str:
    return "" if worksheet.has_one_change else "the table has other changes, so make those a request of their own"


def needs_formula(worksheet: Worksheet) -> str:
    return needs_one_change(worksheet) or needs_probabilities(worksheet)


def existing_outcome(worksheet: Worksheet, change: TableChange, prompt: str, many: bool = False) -> list[Parameter]:
    """The choice of an untouched outcome to liken new ones to. A split needs none: its parts go by their whole."""
    if change.cause is not Cause.NEW_OUTCOMES:
        return []
    touched = [worksheet.changed(other) for other in worksheet.table.changes if other.about == change.about]
    return [Parameter(prompt, worksheet.about(change), ~np.any(touched, axis=0), many)]


def reference(old: Array, usable: Mask, eligible: Mask) -> tuple[int, Indices]:
    """Choose the row to ask, from whose ratios to its old numbers other rows follow. Returns it and those rows.

    A ratio shows only where the old entry is above zero, so that is the row with the most such entries, and of
    those the one whose least entry is greatest.
    """
    possible = old > 0
    score = possible.sum(axis=1) + np.where(possible, old, 1).min(axis=1) / 2
    best = int(np.where(usable & eligible, score, -1).argmax())
    covered = usable & ~(possible & ~possible[best]).any(axis=1) & usable[best] & eligible[best]
    return best, np.flatnonzero(covered)
