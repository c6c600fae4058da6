"""Searching for outcomes that a formula gives too rarely for evenly spread points to hit them, by branch and bound.

A row's inputs fill a box. A box is dropped once the formula's `bounds` show that it gives none of the outcomes that
are still missing. Otherwise the formula is tried at its middle, and it is halved. An outcome is impossible only if
every box was dropped, or has shrunk to a point.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from networks.core.rules.bounds import Range, bounds
from networks.core.rules.formula import evaluate, terms_in

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MOST_STEPS, BOXES_PER_CALL = 3_000_000, 200
"""The formula's terms times the boxes that may be tried for a table, and what numpy's overhead counts as."""
ROWS_AT_ONCE = 20_000
INSIDE, POINT = 1 - 2e-9, 1e-10
"""As shares of an interval: the part that is searched, which leaves out its very ends, and what counts as a point."""


class Rarities(NamedTuple):
    """For each row and outcome that was missing, whether the formula gives it, and whether that is still undecided."""

    found: Mask
    undecided: Mask


class _Boxes(NamedTuple):
    """Boxes of one size, measured in shares of their rows' intervals."""

    rows: NDArray[np.intp]
    offsets: Floats
    """With shape (inputs, boxes), how far each box's middle is from that of its row."""
    size: Floats

    def halved(self, axis: int) -> "_Boxes":
        step = self.size / 4 * (np.arange(len(self.size)) == axis)
        offsets = np.hstack([self.offsets - step[:, None], self.offsets + step[:, None]])
        return _Boxes(np.tile(self.rows, 2), offsets, self.size - 2 * step)


def rare_outcomes(formula: str, middles: Mapping[str, Floats], widths: Floats, bands: Range, missing: Mask) -> Rarities:
    """Search for the `missing` outcomes of each row.

    `middles` has the middle of each input's interval in each row, and `widths` their widths, in the same order.
    """
    result = Rarities(np.zeros_like(missing), np.zeros_like(missing))
    search = _Search(formula, list(middles), np.array(list(middles.values())), widths, bands, missing, result)
    rows = np.flatnonzero(missing.any(axis=1) & widths.any(axis=0))
    starts = range(0, len(rows), ROWS_AT_ONCE)
    for start in starts:
        search.run(rows[start : start + ROWS_AT_ONCE], MOST_STEPS // terms_in(formula) // len(starts))
    return result


@dataclass(frozen=True)
class _Search:
    formula: str
    names: list[str]
    middles: Floats
    widths: Floats
    bands: Range
    missing: Mask
    result: Rarities

    def run(self, rows: NDArray[np.intp], boxes_left: int) -> None:
        size = np.where(self.widths.any(axis=1), INSIDE, 0.0)
        boxes, hopes = self._tried(_Boxes(rows, np.zeros((len(size), len(rows))), size))
        while len(boxes.rows) and (axes := [a for a in np.argsort(-boxes.size, stable=True) if boxes.size[a] > POINT]):
            boxes_left -= len(axes) * (2 * len(boxes.rows) + BOXES_PER_CALL)
            if boxes_left < 0:
                np.logical_or.at(self.result.undecided, boxes.rows, hopes & ~self.result.found[boxes.rows])
                return
            # The cut that leaves the fewest boxes, so that inputs which play no part do not multiply them.
            boxes, hopes = min((self._tried(boxes.halved(axis)) for axis in axes), key=lambda left: len(left[1]))

    def _tried(self, boxes: _Boxes) -> tuple[_Boxes, Mask]:
        """Note what the boxes' middles give. Return those that may still give a missing outcome, and which outcomes."""
        rows, widths = boxes.rows, self.widths[:, boxes.rows]
        middles, reach = self.middles[:, rows] + widths * boxes.offsets, widths * boxes.size[:, None] / 2
        inputs = dict(zip(self.names, map(Range, middles - reach, middles + reach), strict=True))
        hopes = self.missing[rows] & self._touched(bounds(self.formula, inputs))
        values = evaluate(self.formula, dict(zip(self.names, middles, strict=True)))
        np.logical_or.at(self.result.found, rows, hopes & self._touched([Range(values, values)]))
        hopes &= ~self.result.found[rows]
        kept = hopes.any(axis=1)
        return _Boxes(rows[kept], boxes.offsets[:, kept], boxes.size), hopes[kept]

    def _touched(self, results: list[Range]) -> Mask:
        """For each box and outcome, whether one of the ranges meets the outcome's band."""
        low, high = self.bands
        below = np.where(high == high.max(), np.nextafter(high, np.inf), high)  # The highest holds its high end.
        touched = np.zeros((1, len(low)), bool)
        for least, most in results:
            touched = touched | ((low <= np.reshape(most, (-1, 1))) & (np.reshape(least, (-1, 1)) < below))
        return touched
