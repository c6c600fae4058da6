"""Turns the numbers that a file states into a node's table, normalising or marking rows alike for every format.

A row that is a distribution is left untouched. One that is plainly a distribution in disguise (rounded,
in percent, or weights) is normalised. Rescaling any other row could bury a slip of the keyboard, so it
gets a filler and is marked as not assessed, like a row that the file leaves out.
"""

from dataclasses import dataclass, field
from math import prod

import numpy as np
from numpy.typing import NDArray

from groundwork.errors import Error
from groundwork.wording import counted, quoted, row_name
from networks.core.formats.report import Note, StatedRow, Topic
from networks.core.network import Network
from networks.core.node import Array, Kind, Node, filler
from networks.core.validation import EXACT, ROUNDING

Mask = NDArray[np.bool_]

ROWS_SHOWN = 50
BELOW_ZERO = -1e-6
"""Single precision can leave what should be a zero this far below it."""
PRINTING = 1e-5
"""Printing with six or seven digits leaves sums this far from one, in nearly every table of a file."""


@dataclass
class RowRules:
    network: Network
    """Only its structure is used."""
    are_weights: bool = False
    """Whether the format itself takes any row as weights."""
    _notes: list[Note] = field(default_factory=list)
    _barely_off: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[Note]:
        if not self._barely_off:
            return self._notes
        message = f"Rows of {quoted(self._barely_off)} were within {PRINTING:.5f} of summing to one."
        return [*self._notes, Note(Topic.NORMALISED, message, tuple(self._barely_off))]

    def apply(self, node: Node, stated: Array | None, missing: Mask | None = None) -> tuple[Array, Mask | None]:
        """The rows to use, and which of them are not assessed, if any. `stated` is zero where `missing`."""
        if stated is None:
            count = prod(self.network.sizes(node.parents))
            stated, missing = np.zeros((count, node.width)), np.ones(count, bool)
        if node.kind is Kind.UTILITY:
            self._refuse(node, stated, np.isfinite(stated), "a number that is not finite")
            rows, unassessed = stated, missing
        else:
            with np.errstate(all="ignore"):
                rows, unassessed = self._probabilities(node, stated, missing)
        if missing is not None and missing.any():
            absent = "no table" if missing.all() else f"no numbers for {counted(int(missing.sum()), 'row')}"
            shown = () if missing.all() else self._shown(node, stated[:, :0], missing)
            self._notes.append(Note(Topic.NOT_ASSESSED, f'"{node.name}" has {absent}.', (node.name,), shown))
        return rows, unassessed

    def _probabilities(self, node: Node, stated: Array, missing: Mask | None) -> tuple[Array, Mask | None]:
        sums = stated.sum(axis=1, keepdims=True)
        off = abs(sums - 1)
        if stated.min() >= 0 and (worst := off.max()) <= PRINTING:
            if worst <= EXACT:
                return stated, None
            self._barely_off.append(node.name)
            return stated / np.where(off <= EXACT, 1, sums), None

        self._refuse(node, stated, np.isfinite(stated), "a number that is not finite")
        self._refuse(node, stated, stated >= BELOW_ZERO, "a negative number")
        if (negative := stated.min(axis=1) < 0).any():
            self._note(Topic.NORMALISED, node, stated, negative, "with a number just below zero, taken as zero")
            return self._probabilities(node, stated.clip(0), missing)
        # Equal numbers below one are more likely a slip, such as 0.1 0.1 for 0.1 0.9, than weights.
        equal = (stated == stated[:, :1]).all(axis=1) & ((stated[:, 0] >= 1) | (node.width == 1))
        total = sums[:, 0]
        left = off[:, 0] > EXACT
        like_probabilities = (off[:, 0] > ROUNDING) & (stated.max(axis=1) <= 1) & ~equal
        for found, fault in (
            (off[:, 0] <= ROUNDING, "with a sum close to one"),
            (abs(total / 100 - 1) <= ROUNDING, "in percent"),
            ((equal | self.are_weights) & (total > 0) & np.isfinite(total), "of weights"),
        ):
            self._note(Topic.NORMALISED, node, stated, found & left, fault, like_probabilities)
            left &= ~found
        self._note(
            Topic.NOT_ASSESSED, node, stated, left if missing is None else left & ~missing, "with a wrong sum", left
        )
        rows = stated / np.where(off <= EXACT, 1, sums)
        return np.where(left[:, None], filler((node.width,)), rows), left

    def _refuse(self, node: Node, stated: Array, valid: Mask, fault: str) -> None:
        if not valid.all():
            row, column = np.argwhere(~valid)[0]
            place = row_name(node.name, self.network.given(node.name, int(row)))
            raise Error(f"The row {place} holds {fault}: {stated[row, column]:g}.")

    def _note(
        self, topic: Topic, node: Node, stated: Array, found: Mask, fault: str, wrong: Mask | None = None
    ) -> None:
        if found.any():
            message = f'"{node.name}" has {counted(int(found.sum()), "row")} {fault}.'
            self._notes.append(Note(topic, message, (node.name,), self._shown(node, stated, found, wrong)))

    def _shown(self, node: Node, stated: Array, found: Mask, wrong: Mask | None = None) -> tuple[StatedRow, ...]:
        first = np.flatnonzero(found)[:ROWS_SHOWN].tolist()
        return tuple(
            StatedRow(
                self.network.given(node.name, row), tuple(stated[row].tolist()), bool(wrong is not None and wrong[row])
            )
            for row in first
        )
