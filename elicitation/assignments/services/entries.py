"""Turns what an expert types into the checked numbers that answer a question.

A question has *parts*: its outcomes, and then its remainder. The expert may leave any one of them to be worked out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from math import fsum

from elicitation.core.questions.answers import SLACK, check_answer
from elicitation.core.questions.blocks import Form, Question
from groundwork.errors import Error
from groundwork.wording import counted
from networks.core.spreadsheets.typed import read_number


@dataclass(frozen=True)
class Entry:
    """An answer as it was sent, before it is checked. It has exactly one of `numbers`, `typed` and `unknown`."""

    question: str
    numbers: object = None
    typed: Sequence[str] | None = None
    """A text for each part, which is empty for the one to be worked out."""
    out_of: int = 1
    unknown: bool = False
    confidence: str | None = None
    comment: str | None = None
    """With None, here and in `confidence`, that of the earlier answer is kept."""
    given_at: datetime | None = None


def _part_count(question: Question) -> int:
    return len(question.outcomes) + (question.form is not Form.UTILITY)


def numbers_of(entry: Entry, question: Question) -> list[float] | None:
    """The entry's checked numbers, or None for "I don't know"."""
    if sum([entry.numbers is not None, entry.typed is not None, entry.unknown]) != 1:
        raise Error(f'The answer for {question} needs exactly one of "numbers", "typed" and "unknown".')
    if entry.unknown:
        return None
    if entry.typed is None:
        return check_answer(question, entry.numbers)
    try:
        per = 1 if question.form is Form.UTILITY else entry.out_of
        parts = [read_part(text, per) if text.strip() else None for text in entry.typed]
    except Error as error:
        raise Error(f"In the answer for {question}, {error}") from None
    return from_parts(question, parts)


def read_part(text: str, out_of: int) -> float:
    """Read the number that was typed in one box. Out of 10,000 or more, `1,900` is a count and not a decimal."""
    return read_number(text, out_of, "." if out_of > 1_000 and "." not in text else "").value


def from_parts(question: Question, parts: Sequence[float | None]) -> list[float]:
    """Check a number for each part, and return the answer that they make. A part that is None gets the rest."""
    if len(parts) != _part_count(question):
        raise Error(f"The answer for {question} has {counted(len(parts), 'part')}, and needs {_part_count(question)}.")
    stated = [part for part in parts if part is not None]
    if question.form is Form.UTILITY:
        return check_answer(question, stated)
    if len(stated) < len(parts) - 1:
        raise Error(
            f"The answer for {question} leaves {len(parts) - len(stated)} parts empty. Only one can be the rest."
        )
    if not all(0 <= part <= 1 for part in stated):
        raise Error(f"The answer for {question} holds a number below none or above all.")
    total = fsum(stated)
    if total > 1 + SLACK or (len(stated) == len(parts) and total < 1 - SLACK):
        raise Error(f"The answer for {question} adds up to {total * 100:.10g}%, and all its parts should make 100%.")
    # In decimals, so that the rest of 70% is 0.3 and not 0.30000000000000004.
    rest = float(1 - sum(Decimal(repr(part)) for part in stated)) if total < 1 - SLACK else 0.0
    return check_answer(question, [rest if part is None else part for part in parts][:-1])


def to_parts(question: Question, numbers: Sequence[float]) -> list[float]:
    """An answer's numbers, followed by the remainder that they leave."""
    return list(numbers) if question.form is Form.UTILITY else [*numbers, max(0.0, round(1 - fsum(numbers), 14))]
