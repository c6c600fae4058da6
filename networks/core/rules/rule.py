"""A rule as a node keeps it, and the table that it gives.

Every rule takes the same three steps. Each outcome of each parent has a *score*. A row's scores are combined into one
*result*. The node then has the outcome in whose *band* the result lies or, if it is a utility, the result itself.
With a *spread*, the result is the mean of a normal distribution that is cut off outside the bands, as in ranked nodes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice, product
from math import prod
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property
from pydantic import ConfigDict, Field
from scipy.special import ndtr

from groundwork.errors import Error, TooLarge
from groundwork.shapes import Number, Text
from networks.core.rules.bounds import Range
from networks.core.rules.formula import evaluate, is_continuous, names_in, renamed, terms_in, tidied
from networks.core.rules.rare_outcomes import rare_outcomes
from networks.core.scales import ends_of

Combine = Literal["any", "all", "at_least", "worst", "best", "score", "formula"]
GATES, EXTREMES = ("any", "all", "at_least"), ("worst", "best")
Band = tuple[Number | None, Number | None]
"""From its low end up to its high end, which belongs to it only if no band lies higher. `None` is an open end."""
Spread = Annotated[Number, Field(ge=0)]
Whole = Annotated[int, Field(strict=True, ge=0, le=1_000_000)]

MOST_POINTS, MOST_STEPS = 256, 100_000_000
"""The points at which a formula is tried in one row, and its terms times the table's rows."""
SLIVER = 0.001
"""The probability of an outcome that a formula can reach, but at none of those points."""
TRACE = 1e-9
"""The probability of an outcome that a search could neither reach nor rule out."""


@dataclass(frozen=True)
class TableRule:
    """What a table was made from. Its lists run over the node's parents and outcomes, in their order."""

    tag = "rule"
    __pydantic_config__ = ConfigDict(extra="forbid")

    combine: Combine
    scores: tuple[tuple[Number, ...], ...]
    """For any, all and at least, 1 for an outcome that counts and otherwise 0. For an interval, its middle."""
    bands: tuple[Band, ...] = ()
    """One for each of the node's outcomes, so none for a utility."""
    spread: Spread = 0.0
    k: Whole = 0
    """How many parents must count, for at least."""
    results: tuple[Whole, ...] = ()
    """For any, all and at least, the indices of the outcomes for when the condition fails and for when it holds."""
    weights: tuple[Number, ...] = ()
    formula: Text = ""
    """It calls the parents x0, x1 and so on."""
    widths: tuple[tuple[Number, ...], ...] = ()
    """For a formula, the width of the interval around each score."""

    @property
    def shape(self) -> tuple[int, ...]:
        return (*map(len, self.scores), len(self.bands) or 1)

    @property
    def is_whole(self) -> bool:
        """Whether it has all that its kind needs, which a rule from a file may not."""
        if self.combine in GATES:
            return len(self.results) == 2 and max(self.results) < len(self.bands) and bool(self.scores)
        if self.combine in EXTREMES:
            ranks = set(range(len(self.bands)))
            return bool(self.scores) and all(ranks.issuperset(scores) for scores in self.scores)
        if self.combine == "formula":
            names = {f"x{axis}" for axis in range(len(self.scores))}
            return tuple(map(len, self.widths)) == self.shape[:-1] and names.issuperset(names_in(self.formula))
        return len(self.weights) == len(self.scores)

    def table(self) -> NDArray[np.float64]:
        """The table. A row holds NaN if its result is no number, or lies in no band."""
        return self._table

    def row_results(self) -> NDArray[np.float64]:
        """Each row's result, with shape (*parents, points). Only a formula over intervals has more than one point."""
        sizes, scores = self.shape[:-1], self._scores_on_axes
        with np.errstate(all="ignore"):
            if self.combine == "formula":
                found = self._formula_results(_lattice)
            elif self.combine == "score":
                found = sum(map(np.multiply, self.weights, scores), np.zeros(1))
            elif self.combine in EXTREMES:
                found = reduce(np.minimum if self.combine == "worst" else np.maximum, scores)
            else:
                needed = {"any": 1, "all": len(scores)}.get(self.combine, self.k)
                found = np.where(sum(scores) >= needed, float(self.results[1]), float(self.results[0]))
        return np.broadcast_to(tidied(found), (*sizes, found.shape[-1]))

    def with_parents_in(self, order: Sequence[int]) -> "TableRule":
        def turned(items: tuple) -> tuple:
            return items and tuple(items[i] for i in order)

        formula = self.formula and renamed(self.formula, lambda name: f"x{order.index(int(name[1:]))}")
        return replace(
            self, scores=turned(self.scores), weights=turned(self.weights), widths=turned(self.widths), formula=formula
        )

    def with_parent_outcomes(self, axis: int, indices: Sequence[int]) -> "TableRule":
        def taken(lists: tuple) -> tuple:
            return tuple(tuple(items[i] for i in indices) if at == axis else items for at, items in enumerate(lists))

        return replace(self, scores=taken(self.scores), widths=taken(self.widths))

    def depends_on_reach(self, axis: int, index: int, side: int) -> bool:
        """Whether the rows for a parent's outcome change if its interval reaches much further up (1) or down (-1)."""
        rows = self.with_parent_outcomes(axis, [index])
        (middle,), (width,) = rows.scores[axis], rows.widths[axis]

        def widened(factor: float) -> "TableRule":
            scores, widths = list(rows.scores), list(rows.widths)
            scores[axis], widths[axis] = (middle + side * width * (factor - 1) / 2,), (width * factor,)
            return replace(rows, scores=tuple(scores), widths=tuple(widths))

        return not all(
            np.allclose(widened(factor).table(), rows.table(), rtol=1e-9, atol=1e-6) for factor in (1e3, 1e6)
        )

    @cached_property
    def _scores_on_axes(self) -> list[NDArray[np.float64]]:
        return [_along(axis, len(self.scores), values) for axis, values in enumerate(self.scores)]

    @cached_property
    def _table(self) -> NDArray[np.float64]:
        """Cached, since a node checks its table against its rule whenever it is copied."""
        results = self.row_results()
        results = np.where(np.isfinite(results), results, np.nan)[..., None]
        if not self.bands:
            return np.asarray(results.mean(axis=-2))
        low, high = ends_of(self.bands)
        with np.errstate(all="ignore"):
            if self.spread:
                below, above = (low - results) / self.spread, (high - results) / self.spread
                # Far above the mean, the difference of two values near 1 would lose all its digits.
                side = np.where(below > 0, -1, 1)
                mass = abs(ndtr(side * above) - ndtr(side * below))
            else:
                mass = (low <= results) & ((results < high) | ((results == high) & (high == high.max())))
            table = np.asarray((mass / mass.sum(axis=-1, keepdims=True)).mean(axis=-2))
        return self._with_slivers(table, results) if any(map(any, self.widths)) else table

    def _with_slivers(self, table: NDArray[np.float64], results: NDArray[np.float64]) -> NDArray[np.float64]:
        """No evidence can undo a zero, so an outcome that lies between the points or beyond them must not get one."""
        slivers = np.zeros(table.shape) if self.spread else SLIVER * (self._plainly_reached(results) & (table == 0))
        slivers += self._rare_slivers(table + slivers < TRACE)
        return np.asarray((table + slivers) / (1 + slivers.sum(axis=-1, keepdims=True)))

    def _plainly_reached(self, results: NDArray[np.float64]) -> NDArray[np.bool_]:
        """The outcomes that the intervals' ends give, and for a continuous formula all between any two results."""
        (low, high), extremes = ends_of(self.bands), tidied(self._formula_results(_corners))[..., None]
        if is_continuous(self.formula):
            least = np.fmin(results.min(axis=-2), np.fmin.reduce(extremes, axis=-2))
            most = np.fmax(results.max(axis=-2), np.fmax.reduce(extremes, axis=-2))
            return np.asarray((low < most) & (least < high))
        return np.asarray(((low <= extremes) & (extremes < high)).any(axis=-2))

    def _rare_slivers(self, missing: NDArray[np.bool_]) -> NDArray[np.float64]:
        axes = {name: int(name[1:]) for name in names_in(self.formula)}

        def by_row(lists: tuple[tuple[float, ...], ...], axis: int) -> NDArray[np.float64]:
            return np.broadcast_to(_along(axis, len(lists), lists[axis])[..., 0], self.shape[:-1]).ravel()

        middles = {name: by_row(self.scores, axis) for name, axis in axes.items()}
        widths = np.reshape([by_row(self.widths, axis) for axis in axes.values()], (-1, prod(self.shape[:-1])))
        bands, rows = Range(*ends_of(self.bands)), missing.reshape(-1, len(self.bands))
        found, undecided = rare_outcomes(self.formula, middles, widths, bands, rows)
        return np.asarray(SLIVER * found + TRACE * undecided).reshape(self.shape)

    def _formula_results(self, placing: Callable[[int, int], NDArray[np.float64]]) -> NDArray[np.float64]:
        """An interval stands for all its numbers alike, so the formula is tried at points within the row's box."""
        scores, terms, rows = self._scores_on_axes, terms_in(self.formula), prod(self.shape[:-1])
        if terms * rows > MOST_STEPS:
            raise TooLarge(f"The formula's {terms} terms in {rows:,} rows pass the limit of {MOST_STEPS:,} steps.")
        axes = [int(name[1:]) for name in names_in(self.formula)]
        wide = [axis for axis in axes if any(self.widths[axis])]
        points = max(1, min(MOST_POINTS, 8_000 // terms, 1_000_000 // prod(self.shape)))
        values = {f"x{axis}": scores[axis] for axis in axes}
        for axis, offsets in zip(wide, placing(len(wide), points), strict=True):
            values[f"x{axis}"] = scores[axis] + _along(axis, len(scores), self.widths[axis]) * offsets
        return np.atleast_1d(evaluate(self.formula, values))


def check_fits(rule: TableRule, name: str, shape: tuple[int, ...], outcomes: int) -> None:
    if rule.shape != shape or len(rule.bands) != outcomes or not rule.is_whole:
        raise Error(f'The rule of "{name}" does not fit its parents and outcomes.')


def _along(axis: int, axes: int, values: Sequence[float]) -> NDArray[np.float64]:
    """The values on one of the parents' axes, with a last axis for the points."""
    return np.array(values, float).reshape([-1 if at == axis else 1 for at in range(axes + 1)])


def _lattice(dimensions: int, points: int) -> NDArray[np.float64]:
    """Points that fill the cube from -0.5 to 0.5 evenly, one in each slice of each dimension, by Roberts' sequence."""
    ratio = 2.0
    for _ in range(50):  # the root of ratio ** dimensions = ratio + 1
        ratio = (1 + ratio) ** (1 / max(dimensions, 2))
    steps = np.round(ratio ** -np.arange(dimensions)[:, None] % 1, 9)
    places = (np.arange(points) * steps % 1).argsort(axis=1, kind="stable").argsort(axis=1)
    return np.asarray((places + 0.5) / points - 0.5)


def _corners(dimensions: int, points: int) -> NDArray[np.float64]:
    """Points just inside the corners of that cube, in opposite pairs: all of them, or about as many as `points`."""
    half = np.array(list(islice(product((-1, 1), repeat=dimensions), max(1, min(points, 2**dimensions) // 2)))).T
    return np.hstack([half, -half]) * (0.5 - 1e-6)
