"""The units of a spreadsheet's bare numbers, and the headings that state them."""

import re
from enum import StrEnum


class Unit(StrEnum):
    PROBABILITIES = "probabilities"
    PERCENTAGES = "percentages"
    COUNTS = "counts"

    @property
    def per(self) -> int:
        """What a bare number is divided by."""
        return 100 if self is Unit.PERCENTAGES else 1


SHARES = (Unit.PROBABILITIES, Unit.PERCENTAGES)

_HEADINGS = {
    Unit.PERCENTAGES: r".*%.*|.*\b(?:per ?cent(?:ages?)?|pct)\b.*",
    Unit.COUNTS: r"n|#|cases|.*\b(?:counts?|number of)\b.*",
    Unit.PROBABILITIES: r"pr?(?: ?\(.*)?|.*\b(?:prob|probability|probabilities|proportion|share|fraction)\b.*",
}


def stated_unit(heading: str) -> Unit | None:
    heading = heading[:200].casefold().replace("_", " ")
    return next((unit for unit, pattern in _HEADINGS.items() if re.fullmatch(pattern, heading, re.DOTALL)), None)
