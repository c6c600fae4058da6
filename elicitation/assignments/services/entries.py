"""Turns what an expert types into the checked numbers that answer a question.

A question has *parts*: its outcomes, and then its remainder. The expert may leave any one of them to be worked out.
A part can also have a *range*, from its lowest to its highest plausible value, as in the IDEA protocol.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from math import fsum

from elicitation.core.questions.answers import ROUNDOFF, SLACK, check_answer
from elicitation.core.questions.blocks import Form, Question
from groundwork.errors import Error
from groundwork.wording import counted
from networks.core.number_text import percent_text, utility_text
from networks.core.spreadsheets.typed_numbers import read_number

Ranges = list[list[float] | None]
"""For each part of a question, its lowest and highest plausible values, or None if they were not given."""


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
    ranges: Sequence[Sequence[float | str] | None] | None = None
    """For each outcome or each part, two numbers, two texts as in `typed`, or None. With None, the earlier are kept."""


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


def ranges_of(entry: Entry, question: Question, numbers: list[float] | None, earlier: Ranges | None) -> Ranges | None:
    """The entry's ranges, or the `earlier` ones if it states none. Each must hold its part's best value."""
    if numbers is None:
        if any(entry.ranges or ()):
            raise Error(f"The answer for {question} is “I don't know”, which takes no ranges.")
        return None
    ranges = (earlier or []) if entry.ranges is None else _read_ranges(entry, entry.ranges, question)
    text = utility_text if question.form is Form.UTILITY else percent_text
    for best, (low, high) in ((b, r) for b, r in zip(to_parts(question, numbers), ranges, strict=False) if r):
        if not low - _slack(low) <= best <= high + _slack(high):
            outside = f"The answer for {question} has {text(best)} outside its range of {text(low)} to {text(high)}."
            advice = "That range was given earlier, so change both in the question itself."
            raise Error(f"{outside} {advice if entry.ranges is None else 'The best value must lie between them.'}")
    return ranges if any(ranges) else None


def _slack(bound: float) -> float:
    """Allows for the rounding of a part that was worked out, and is small beside even a rare event's probability."""
    return ROUNDOFF + SLACK * abs(bound)


def _read_ranges(entry: Entry, stated: Sequence[Sequence[float | str] | None], question: Question) -> Ranges:
    count, is_utility = _part_count(question), question.form is Form.UTILITY
    if len(stated) not in (0, len(question.outcomes), count):
        raise Error(f"The answer for {question} has {counted(len(stated), 'range')}, for {counted(count, 'part')}.")

    def read(bound: float | str) -> float:
        return read_part(bound, 1 if is_utility else entry.out_of) if isinstance(bound, str) else float(bound)

    try:
        ranges: Ranges = [[read(bound) for bound in pair] if pair else None for pair in stated]
    except Error as error:
        raise Error(f"In a range for {question}, {error}") from None
    if not is_utility and not all(0 <= bound <= 1 for pair in ranges for bound in pair or ()):
        raise Error(f"A range for {question} holds a number below none or above all.")
    return ranges + [None] * (count - len(ranges))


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
