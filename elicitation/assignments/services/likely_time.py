"""Says about how long an assignment will take, before it is answered. It needs neither inference nor an estimate."""

from collections import Counter
from collections.abc import Container
from math import ceil
from typing import NamedTuple

import numpy as np

from elicitation.core.plan import Plan
from elicitation.core.questions.blocks import Block
from elicitation.core.questions.estimating.budget import shared_out
from elicitation.core.questions.estimating.error import likely_answers
from elicitation.core.questions.worksheet import Worksheet
from groundwork.wording import counted

SECONDS_A_NUMBER, SECONDS_A_STEP = 12, 15


def likely_questions(worksheet: Worksheet, block: Block, tolerance: float) -> int:
    """About how many of a block's questions are asked at this tolerance. At 0 it is all of them."""
    count = len(block)
    return likely_answers(np.full(count, 1 / count), bool(worksheet.kept.any()), tolerance) if tolerance else count


class Work(NamedTuple):
    questions: int
    numbers: float


def likely_work(
    plan: Plan, tolerance: float, budget: int = 0, tables: Container[str] = (), settled: Container[str] = ()
) -> Work:
    """About how much the tables with these keys will ask, or all tables. A budget of 0 is no limit.

    It supposes that the special cases hold, except in the `settled` tables, where the plan says what does.
    """
    ways = {
        name: [sheet] if sheet.node.key in settled else [sheet, plan.special_worksheets.get(name)]
        for name, sheet in plan.worksheets.items()
        if not tables or sheet.node.key in tables
    }

    def work_at(error: float) -> dict[str, Work]:
        return {name: min(_work(sheet, error) for sheet in sheets) for name, sheets in ways.items()}

    def questions_at(error: float) -> Counter[str]:
        return +Counter({name: work.questions for name, work in work_at(error).items()})

    asked = shared_out(budget, questions_at, tolerance) if budget else questions_at(tolerance)
    whole = work_at(tolerance)
    return Work(asked.total(), sum(n * whole[name].numbers / whole[name].questions for name, n in asked.items()))


def _work(worksheet: Worksheet | None, tolerance: float) -> Work:
    blocks = (
        [(likely_questions(worksheet, block, tolerance), block.size) for block in worksheet.blocks] if worksheet else []
    )
    return Work(sum(count for count, _ in blocks), sum(count * size for count, size in blocks))


def duration(numbers: float, steps: int, with_ranges: bool = False) -> str:
    """The time for so many numbers and steps of confirming, such as `25 minutes` or `2 hours`."""
    typed = numbers * (3 if with_ranges else 1)
    minutes = ceil((steps * SECONDS_A_STEP + typed * SECONDS_A_NUMBER) / 60)
    return counted(minutes, "minute") if minutes < 90 else counted(round(minutes / 60), "hour")
