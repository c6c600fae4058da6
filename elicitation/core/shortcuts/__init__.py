"""Shortcuts ask less than the paper's special cases do. An expert confirms each for one change to one table.

Whatever a shortcut needs to know is asked as ordinary rows of the table, and the rest is derived from them.
"""

from typing import Protocol

from elicitation.core.changes import Change
from elicitation.core.shortcuts import (
    averaged_over,
    noisy_max,
    one_shift,
    only_parents,
    same_as,
    still_alike,
    still_impossible,
)
from elicitation.core.worksheet import Cases, Confirmed, Picks, Worksheet


class Shortcut(Protocol):
    def obstacle(self, sheet: Worksheet, change: Change, cases: Cases) -> str:
        """Why it cannot be confirmed beside `cases`, or nothing if it can."""

    def picks(self, sheet: Worksheet, change: Change) -> Picks: ...

    def saves(self, sheet: Worksheet, change: Change) -> int:
        """The most numbers that it can save."""

    def apply(self, sheet: Worksheet, change: Change, confirmed: Confirmed) -> None: ...


SHORTCUTS: dict[str, Shortcut] = {
    "same_as": same_as,
    "only_parents": only_parents,
    "still_alike": still_alike,
    "still_impossible": still_impossible,
    "noisy_max": noisy_max,
    "one_shift": one_shift,
    "averaged_over": averaged_over,
}
