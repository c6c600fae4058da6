"""Lists the answered questions for the engineer, each with what every expert said and how far they disagree."""

from collections.abc import Sequence

from django.db import models

from elicitation.assignments.services.entries import Ranges, to_parts
from elicitation.assignments.services.wording import Words
from elicitation.core.questions.blocks import Form
from elicitation.panels.services.agreement import Agreement
from groundwork.shapes import Shape

DISPUTED = 0.15
"""The disagreement from which a question is put forward for a second round."""


class Opinion(Shape):
    name: str
    parts: list[float] | None
    """The numbers and then their remainder, or nothing for "I don't know"."""
    in_words: str
    confidence: str
    comment: str
    ranges: Ranges | None = None
    """For each part, the lowest and highest plausible values, or null."""


class AnsweredQuestion(Shape):
    """A question, with what each expert said."""

    question: str
    heading: str
    is_utility: bool
    labels: list[str]
    opinions: list[Opinion]
    pooled: list[float] | None
    disagreement: float
    is_disputed: bool
    is_sent_back: bool


class Selection(models.TextChoices):
    ALL = "all", "All answers"
    DIFFERING = "differing", "Where the experts differ"
    UNKNOWN = "unknown", "What nobody knew"
    RANGED = "ranged", "With ranges"


def selected(agreement: Agreement, selection: str) -> list[str]:
    """The ids of the selected questions: in the order of their tables' rows, or the widest apart first."""
    if selection == Selection.DIFFERING:
        return list(agreement.disagreements)
    if selection == Selection.UNKNOWN:
        return agreement.unknown
    if selection == Selection.RANGED:
        return _by_range(agreement)
    answered = {key for own in agreement.pool.gathered.values() for key in own}
    return [key for block in agreement.plan.questionnaire.blocks if answered for key in block.ids if key in answered]


def _by_range(agreement: Agreement) -> list[str]:
    """The questions with a range, the widest first. A utility's width is taken as a share of its size."""
    widths: dict[str, float] = {}
    for key, given in (pair for own in agreement.pool.gathered.values() for pair in own.items()):
        for low, high in filter(None, given.ranges or ()):
            size = max(1, abs(low), abs(high))
            widths[key] = max(widths.get(key, 0), high / size - low / size)
    return sorted(widths, key=lambda key: -widths[key])


def disputed(agreement: Agreement) -> list[str]:
    """The ids of the questions that are worth a second round, and are not in one."""
    wide = (key for key, distance in agreement.disagreements.items() if distance >= DISPUTED)
    return [key for key in wide if key not in agreement.sent_back]


def items(agreement: Agreement, questions: Sequence[str]) -> list[AnsweredQuestion]:
    """Each of the questions with these ids in words, with every expert's answer."""
    words = Words(agreement.change, agreement.plan)
    return [_item(agreement, words, key) for key in questions]


def _item(agreement: Agreement, words: Words, key: str) -> AnsweredQuestion:
    question, disagreement = agreement.plan.question(key), agreement.disagreements.get(key, 0)
    pooled = agreement.estimates.answers.get(key) or agreement.answers.get(key)
    return AnsweredQuestion(
        question=key,
        heading=words.heading(question),
        is_utility=question.form is Form.UTILITY,
        labels=words.parts(question),
        opinions=[
            Opinion(
                name=agreement.names[expert],
                parts=given.numbers and to_parts(question, given.numbers),
                in_words=words.answer(question, given.numbers, given.ranges),
                ranges=given.ranges,
                confidence=given.confidence,
                comment=given.comment,
            )
            for expert, own in agreement.pool.gathered.items()
            if (given := own.get(key))
        ],
        pooled=to_parts(question, pooled) if pooled else None,
        disagreement=disagreement,
        is_disputed=disagreement >= DISPUTED,
        is_sent_back=key in agreement.sent_back,
    )
