"""Template filters for experts' answers: `item|strips` plots a disagreement, and `time|milliseconds` serves scripts."""

from datetime import datetime
from math import ceil, log10
from typing import NamedTuple

from django import template

from elicitation.assignments.models import Confidence
from elicitation.panels.services.opinions import AnsweredQuestion
from networks.core.number_text import percent_text, utility_text

register = template.Library()

PARTS_PLOTTED = 3


class Strip(NamedTuple):
    """The dot plot of the experts' answers to one part of a question. Places are percentages from `low` to `high`."""

    label: str
    low: str
    high: str
    dots: list[tuple[int, str]]
    """Each expert's number in the list, and their place."""
    pooled: str


@register.filter
def strips(item: AnsweredQuestion) -> list[Strip]:
    """A dot plot for each of the parts on which the experts differ most. Of two parts, only one is plotted."""
    stated = {n: opinion.parts for n, opinion in enumerate(item.opinions, 1) if opinion.parts}
    columns = list(zip(*stated.values(), strict=True))
    widest = sorted(range(len(columns)), key=lambda part: round(min(columns[part]) - max(columns[part]), 9))
    return [
        _strip(item, part, dict(zip(stated, columns[part], strict=True)))
        for part in sorted(widest[: 1 if len(columns) == 2 else PARTS_PLOTTED])
    ]


def _strip(item: AnsweredQuestion, part: int, numbers: dict[int, float]) -> Strip:
    low, high = min(numbers.values()), max(numbers.values())
    if not item.is_utility:
        # The axis ends at a power of ten, so that answers about a rare event do not all lie at zero.
        low, high = 0, 10 ** ceil(log10(high)) if high else 1

    def place(number: float) -> str:
        return f"{(number / 2 - low / 2) / ((high / 2 - low / 2) or 1):.2%}"

    text = utility_text if item.is_utility else percent_text
    dots = [(n, place(number)) for n, number in numbers.items()]
    return Strip(item.labels[part], text(low), text(high), dots, place(item.pooled[part] if item.pooled else low))


@register.filter
def confidence(value: str) -> str:
    return Confidence(value).label


@register.filter
def milliseconds(time: datetime | None) -> int:
    return ceil(time.timestamp() * 1000) if time else 0
