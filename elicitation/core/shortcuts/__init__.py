"""Shortcuts ask less than the paper's special cases do. An expert confirms each for one change to one table.

Whatever a shortcut needs to know is asked as ordinary rows of the table, and the rest is derived from them. To add a
shortcut, write a module that has all of `Shortcut`, and list it in `SHORTCUTS`. Pages, REST and Python then have it.
"""

from typing import Protocol

from elicitation.core.open_tables import TableChange
from elicitation.core.questions.confirmable import Confirmable
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Worksheet
from elicitation.core.shortcuts import (
    averaged_over,
    noisy_max,
    one_shift,
    only_parents,
    same_as,
    still_alike,
    still_impossible,
)


class Shortcut(Confirmable, Protocol):
    """What a shortcut's module defines, besides the `parameters` and the `statement` of every case."""

    CHANCE: float
    """Roughly the share of its greatest saving that it can be expected to bring, which decides whether it is offered.

    It is a quarter for a pattern that the old table shows or that tables commonly have, and far less for a guess.
    """

    def obstacle(self, worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
        """Why it cannot be confirmed together with `cases`, or "" if it can."""

    def saves(self, worksheet: Worksheet, change: TableChange) -> int:
        """The most numbers that it can save."""

    def apply(self, worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
        """Mark on the worksheet which rows are no longer asked, and how they are derived."""


SHORTCUTS: dict[str, Shortcut] = {
    "same_as": same_as,
    "only_parents": only_parents,
    "still_alike": still_alike,
    "still_impossible": still_impossible,
    "noisy_max": noisy_max,
    "one_shift": one_shift,
    "averaged_over": averaged_over,
}
