"""Shortcuts ask less than the paper's special cases do. An expert confirms each for one change to one table.

Whatever a shortcut needs to know is asked as ordinary rows of the table, and the rest is derived from them.
"""

from typing import Protocol

from elicitation.core.changes import Change
from elicitation.core.shortcuts import averaged_over, noisy_max, one_shift, only_outcomes, only_parents, same_as
from elicitation.core.worksheet import Cases, Confirmed, Picks, Worksheet


class Shortcut(Protocol):
    def obstacle(self, sheet: Worksheet, change: Change, cases: Cases) -> str:
        """Why it cannot be confirmed beside `cases`, or nothing if it can."""

    def picks(self, sheet: Worksheet, change: Change) -> Picks: ...

    def fewest_rows(self, sheet: Worksheet, change: Change) -> int:
        """The fewest questions that it can leave."""

    def apply(self, sheet: Worksheet, change: Change, confirmed: Confirmed) -> None: ...


SHORTCUTS: dict[str, Shortcut] = {
    "same_as": same_as,
    "only_parents": only_parents,
    "only_outcomes": only_outcomes,
    "noisy_max": noisy_max,
    "one_shift": one_shift,
    "averaged_over": averaged_over,
}
