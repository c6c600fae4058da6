"""Traces a row of the proposed network back to the experts' answers that it was made from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from elicitation.changes.models import ChangeRequest
from elicitation.core.plan import Plan
from elicitation.core.questions.blocks import Question
from elicitation.panels.services.agreement import agreed


class NamedAnswer(NamedTuple):
    """One expert's answer to one question, with their name."""

    name: str
    question: Question
    numbers: list[float] | None
    """For `question.outcomes`, or nothing for "I don't know"."""
    confidence: str
    comment: str


def who_answered(change: ChangeRequest, node: str, rows: Iterable[int]) -> dict[int, list[NamedAnswer]]:
    """For rows of the proposed source table of the named node, the answers that they were made from."""
    agreement = agreed(change)
    pool = agreement.pool
    return {
        row: [
            NamedAnswer(
                agreement.names[expert], agreement.plan.question(key), given.numbers, given.confidence, given.comment
            )
            for key in questions_behind(agreement.plan, node, row)
            for expert, own in pool.gathered.items()
            if (given := own.get(key))
        ]
        for row in rows
    }


def questions_behind(plan: Plan, node: str, row: int) -> list[str]:
    """The questions about the row itself, or about the rows that a shortcut derives it from."""
    if not (worksheet := plan.worksheets.get(node)):
        return []
    rows = np.array([row])
    for formula in worksheet.formulas:
        if row in formula.rows:
            rows = formula.needs
    for copies, sources in reversed(worksheet.copies):
        rows = np.union1d(rows, sources[np.isin(copies, rows)])
    return [block.ids[slot] for block in worksheet.blocks for slot in np.unique(block.slots[np.isin(block.rows, rows)])]
