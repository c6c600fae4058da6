"""Reads a spreadsheet's numbers into an array over its nodes, and tells counts, percentages and probabilities apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.wording import assignments, listed
from networks.core.node import Array
from networks.core.spreadsheets.cells import Place, cell_name, in_cell
from networks.core.spreadsheets.layout import Layout
from networks.core.spreadsheets.sheet import TOTAL, Sheet, is_empty
from networks.core.spreadsheets.typed_numbers import Typed, decimal_signs, read_number
from networks.core.spreadsheets.units import SHARES, Unit, stated_unit
from networks.core.validation import ROUNDING, table_size

Axes = tuple[int, ...]


@dataclass(frozen=True)
class Total:
    """A cell that adds up others."""

    outcomes: tuple[int, ...]
    """With `TOTAL` for the nodes that it sums over."""
    number: Typed
    place: Place


class Stated:
    """The numbers of a sheet's table, with the cell that each came from.

    The arrays have one axis for each of `nodes`: first those that run down the sheet, then those across.
    """

    def __init__(self, sheet: Sheet, layout: Layout, unit: Unit | None = None, are_utilities: bool = False) -> None:
        """`unit` is what the user says that bare numbers are."""
        self.nodes = layout.nodes
        shape = tuple(node.width for node in self.nodes)
        table_size("the spreadsheet", shape)
        self.numbers: Array = np.full(shape, np.nan)
        self.marked: NDArray[np.bool_] = np.zeros(shape, bool)
        """Where a number states its own unit, as `20%` does. Those are held as probabilities."""
        self.places: dict[tuple[int, ...], Place] = {}
        self.totals: list[Total] = []
        self._sheet, self._layout = sheet, layout
        if len(layout.rows) * len(layout.columns) > 2 * limits.SHEET_CELLS:
            raise TooLarge(f"The table is larger than the limit of {limits.SHEET_CELLS:,} cells.")
        decimal = _decimal_sign({sheet[row, column] for row in layout.rows for column in layout.columns})
        if not decimal and not are_utilities:
            rows, columns = ([i for i, at in part.items() if TOTAL not in at] for part in (layout.rows, layout.columns))
            texts = {sheet[row, column] for row in rows for column in columns}
            decimal = _decimal_sign_of_counts(texts, Unit.COUNTS in (unit, self.headed_unit))
        self._decimal = decimal
        number = cache(lambda text: read_number(text, decimal=decimal))
        for row, down in layout.rows.items():
            for column, across in layout.columns.items():
                try:
                    text = sheet[row, column]
                    self._add(down + across, (row, column), None if is_empty(text) else number(text))
                except Error as error:
                    raise in_cell((row, column), error) from None
        if np.isnan(self.numbers).all():
            raise in_cell((sheet.body[0], min(layout.columns)), "The table holds no numbers.")

    def _add(self, outcomes: tuple[int, ...], place: Place, number: Typed | None) -> None:
        if TOTAL in outcomes:
            self.totals += [Total(outcomes, number, place)] if number else []
        elif self.places.setdefault(outcomes, place) != place:
            first = cell_name(self.places[outcomes])
            unread = "".join(f" The column under {cell} names no node." for cell in self._left_out[:1])
            raise Error(f"{first} is for the same outcomes ({self.describe(outcomes)}).{unread}")
        elif number:
            self.numbers[outcomes], self.marked[outcomes] = number

    @property
    def _left_out(self) -> list[str]:
        return [cell_name((self._sheet.heading, column)) for column in self._layout.left_out]

    @property
    def notes(self) -> list[str]:
        """How the table was laid out, in sentences."""
        down, across = (listed(node.name for node in nodes) for nodes in (self._layout.down, self._layout.across))
        first, last = min(self.places.values()), max(self.places.values())
        parts = [f"{down} down the rows"] * bool(down) + [f"{across} across the columns"] * bool(across)
        notes = [f"The numbers are in {cell_name(first)} to {cell_name(last)}, with {', and '.join(parts)}."]
        return notes + [f"The column under {cell} was left out." for cell in self._left_out]

    @property
    def headed_unit(self) -> Unit | None:
        """The unit that the headings of the numbers state."""
        columns = [column for column, outcomes in self._layout.columns.items() if TOTAL not in outcomes]
        texts = (self._sheet[self._sheet.heading, column] for column in columns)
        outcomes = {label for node in self._layout.across for label in (*node.outcomes, *node.outcome_labels)}
        units = {stated_unit(text) for text in texts if text not in outcomes}
        return units.pop() if len(units) == 1 else None

    def describe(self, outcomes: Sequence[int]) -> str:
        return assignments(
            {node.name: node.outcomes[i] for node, i in zip(self.nodes, outcomes, strict=True) if i != TOTAL}
        )

    def refusal(self, faulty: NDArray[np.bool_], fault: str) -> Error:
        """An error about the first of the `faulty` cells, preferring one that is in the sheet."""
        cells = [tuple(cell) for cell in np.argwhere(np.broadcast_to(faulty, self.numbers.shape))[:10_000].tolist()]
        if places := [self.places[cell] for cell in cells if cell in self.places]:
            return in_cell(min(places), fault)
        return Error(f"The spreadsheet has no cell for {self.describe(cells[0])}. {fault}")

    def in_unit(self, unit: Unit) -> Array:
        return np.where(self.marked, self.numbers, self.numbers / unit.per)

    def sums(self, unit: Unit, over: Axes) -> Array:
        """The sums over some axes, which are NaN for a row with an empty cell."""
        with np.errstate(over="ignore"):
            return self.in_unit(unit).sum(axis=over, keepdims=True)

    def sums_to_one(self, unit: Unit, over: Axes) -> bool:
        """Whether there is a row without empty cells, and every such row sums to one."""
        sums = self.sums(unit, over)
        return not (np.isnan(sums).all() or (abs(sums - 1) > ROUNDING).any())

    def are_counts(self, ways: list[Axes]) -> bool:
        """Whether the headings or totals show counts. `ways` are the axes that a distribution could be over."""
        large = [total for total in self.totals if total.number.value > 100 * (1 + ROUNDING)]
        return (self.headed_unit is Unit.COUNTS and not self.marked.any()) or (
            any(self._miss(total, Unit.COUNTS) == 0 for total in large) and self.may_be_counts(ways)
        )

    def may_be_counts(self, ways: list[Axes]) -> bool:
        """Whether the numbers are whole, and are not as likely to be percentages or probabilities with a slip."""
        if self.marked.any() or self.headed_unit or (self.numbers % 1 > 0).any():
            return False
        titles = (text for row in self._sheet.above for text in self._sheet.cells[row])
        titled = {stated_unit(text) for text in titles if not self._sheet.owners(text)} - {None}
        return titled == {Unit.COUNTS} or not any(self._has_slip(unit, over) for unit in SHARES for over in ways)

    def fill_rest(self, axis: int, unit: Unit) -> None:
        """Give the one outcome on `axis` that has no cell whatever the others leave of each row."""
        present = {outcomes[axis] for outcomes in self.places}
        for missing in set(range(self.numbers.shape[axis])) - present:
            rest = 1 - np.delete(self.in_unit(unit), missing, axis).sum(axis)
            np.moveaxis(self.numbers, axis, 0)[missing] = np.maximum(rest.round(15), 0)
            np.moveaxis(self.marked, axis, 0)[missing] = True

    def check_not_negative(self) -> None:
        if (self.numbers < 0).any():
            raise self.refusal(self.numbers < 0, "This number is negative.")

    def check_totals(self, unit: Unit) -> None:
        """Refuse a total that is not the sum of its cells. Only counts and joint distributions add up both ways."""
        for total in self.totals:
            is_size = (
                unit is not Unit.COUNTS and not total.number.marked and total.number.value > unit.per * (1 + ROUNDING)
            )
            is_share = unit is Unit.COUNTS and total.number.marked
            if not is_size and not is_share and self._miss(total, unit) > (0.5 if unit is Unit.COUNTS else ROUNDING):
                raise in_cell(total.place, "This total is not the sum of its cells. Mend one of them, or empty it.")

    def check_counts(self) -> None:
        """Refuse a percentage among counts, a wrong total, and a `1.234` that is as likely to be over a thousand."""
        if self.marked.any():
            raise self.refusal(self.marked, "This is a share, and the numbers are said to be counts.")
        self.check_totals(Unit.COUNTS)
        for place in () if self._decimal else self.places.values():
            if "." in (text := self._sheet[place]) and len(decimal_signs(text)) > 1:
                raise in_cell(place, f'"{text}" could mean {text.replace(".", "")} or {text}0. Write one of those.')

    def _has_slip(self, unit: Unit, over: Axes) -> bool:
        """Whether some row is no distribution in this unit, although half of them are, or most come close."""
        misses = abs(self.sums(unit, over) - 1)
        misses = misses[~np.isnan(misses)]
        if not (misses > ROUNDING).any():
            return False
        is_close = misses[0] < 0.5 if misses.size == 1 else np.median(misses) < 0.25
        return bool(is_close or (misses <= ROUNDING).mean() >= 0.5)

    def _miss(self, total: Total, unit: Unit) -> float:
        """How far a total is from the sum of its cells."""
        cells = tuple(slice(None) if i == TOTAL else i for i in total.outcomes)
        numbers = np.where(self.marked[cells], self.numbers[cells], self.numbers[cells] / unit.per)
        return abs(numbers.sum() - total.number.value / (1 if total.number.marked else unit.per))


def _decimal_sign(texts: set[str]) -> str:
    """The decimal sign that the numbers themselves show, or an empty text."""
    shown = {signs[0] for signs in map(decimal_signs, texts) if len(signs) == 1}
    return shown.pop() if len(shown) == 1 else ""


def _decimal_sign_of_counts(texts: set[str], said_to_be_counts: bool) -> str:
    """`1,234` is a count where the unit is counts. Beside a whole number over 100, so is `1.234`."""
    if said_to_be_counts and not any("." in text for text in texts):
        return "."
    if not any(re.fullmatch("[0-9]{3,20}", text) and int(text) > 100 for text in texts):
        return ""
    return "," if any("." in text for text in texts) else "."
