"""Nodes whose outcomes stand for numbers: each for one value, or each for an interval.

An interval holds its low end and not its high end, except that the highest holds both. Intervals may leave gaps, and
the outermost ends may be open.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from math import isfinite, sqrt
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from groundwork.errors import Error
from groundwork.wording import listed, quoted
from networks.core.node import Array, Interval, Node


def check_scale(node: Node) -> None:
    """Refuse values or intervals that do not give each outcome numbers of its own."""
    if node.values and node.intervals:
        raise Error(f'"{node.name}" can have values or intervals, but not both.')
    if len(node.values or node.intervals) != len(node.outcomes):
        raise Error(f'"{node.name}" needs one {"value" if node.values else "interval"} for each outcome.')
    low, high = ends_of(node.intervals) if node.intervals else (np.array(node.values),) * 2
    if node.intervals and (empty := np.flatnonzero(low >= high)).size:
        raise Error(f'The interval of "{node.outcomes[empty[0]]}" in "{node.name}" must end higher than it begins.')
    for a, b in pairwise(np.argsort(low)):
        if high[a] > low[b] or low[a] == low[b]:
            fault = "the same value" if node.values else "intervals that overlap"
            raise Error(f'The outcomes {quoted([node.outcomes[a], node.outcomes[b]])} of "{node.name}" have {fault}.')


def number_in(node: Node, finding: object) -> float | None:
    """The number that a finding on a numeric node states. Text counts too, unless it is the name of an outcome."""
    if node.is_numeric and isinstance(finding, str | Real) and not isinstance(finding, bool):
        with suppress(ValueError, OverflowError):
            return None if finding in node.outcomes else float(finding)
    return None


def number_as_text(node: Node, number: float) -> str:
    """Text that `number_in` reads as this number, even where an outcome is called "3"."""
    text = repr(number).removesuffix(".0")
    while text in node.outcomes:
        text += " "
    return text


def holding(node: Node, numbers: Array) -> NDArray[np.bool_]:
    """Whether each outcome holds each number, in the shape (numbers, outcomes)."""
    number = numbers[:, None]
    if node.values:
        return np.isclose(node.values, number, rtol=1e-9, atol=0) & np.isfinite(number)
    low, high = ends_of(node.intervals)
    return (low <= number) & ((number < high) | ((number == high) & (high == high.max()))) & np.isfinite(number)


def outcome_at(node: Node, number: float) -> int:
    """The index of the outcome that holds a number."""
    holds = holding(node, np.array([number]))[0]
    if not holds.any():
        covered = listed(meanings(node), most=12)
        raise Error(f'No outcome of "{node.name}" holds {amount(number, node.unit)}. They stand for {covered}.')
    return int(holds.argmax())


def spans(node: Node) -> tuple[Array, Array] | None:
    """Each outcome's middle and width. An open interval counts as being as wide as the nearest closed one, if any.

    One that ends above zero stops at zero, since its scale then shows no sign of negative numbers.
    """
    if not node.intervals:
        return (np.array(node.values), np.zeros(node.width)) if node.values else None
    low, high = ends_of(node.intervals)
    closed = [width for width in (high - low)[np.argsort(low)] if isfinite(width)]
    if not closed:
        return None
    lowest = np.maximum(high - closed[0], np.where(high > 0, 0, -np.inf))
    low, high = np.where(np.isinf(low), lowest, low), np.where(np.isinf(high), low + closed[-1], high)
    return (low + high) / 2, high - low


def mean_and_spread(node: Node, probabilities: Sequence[float]) -> tuple[float, float] | None:
    """The mean and the standard deviation, with each interval's probability spread evenly over it."""
    if not (found := spans(node)):
        return None
    middles, widths = found
    mean = float(middles @ probabilities)
    return mean, sqrt(((middles - mean) ** 2 + widths**2 / 12) @ probabilities)


def meanings(node: Node) -> list[str]:
    """What each outcome of a numeric node stands for, such as "5 to 10 mm"."""
    return _meanings(node, node.unit)


def labels_with_meanings(node: Node) -> list[str]:
    """Each outcome's label with any numbers that it stands for: "deep (2 to 4 m)", or "2 to 4 m" for "2 to 4"."""
    if not node.is_numeric:
        return list(node.outcome_labels)
    return [
        meaning if label in (meaning, bare, meaning.replace(",", ""), bare.replace(",", "")) else f"{label} ({meaning})"
        for label, meaning, bare in zip(node.outcome_labels, meanings(node), _meanings(node, ""), strict=True)
    ]


def _meanings(node: Node, unit: str) -> list[str]:
    return [amount(value, unit) for value in node.values] or [range_text(*ends, unit) for ends in node.intervals]


def amount(number: float, unit: str = "") -> str:
    return f"{number + 0.0:,.12g} {unit}".strip()


def range_text(low: float | None, high: float | None, unit: str = "") -> str:
    if low is None:
        return "any number" if high is None else f"under {amount(high, unit)}"
    return f"{amount(low, unit)} or more" if high is None else f"{amount(low)} to {amount(high, unit)}"


def scale_in_words(node: Node) -> str:
    """How the outcomes are ordered or what they stand for, as the end of a sentence. Empty for a plain node."""
    if node.is_numeric:
        return listed((f'"{a}" is {b}' for a, b in zip(node.outcome_labels, meanings(node), strict=True)), most=12)
    ends = [f'"{label}"' for label in node.outcome_labels[:1] + node.outcome_labels[-1:]]
    order = f"ordered from {' to '.join(ends)}" if node.ordered else ""
    return ", ".join(filter(None, [order, node.unit and f"measured in {node.unit}"]))


def require_scale(node: Node, **stated: object) -> None:
    """Refuse what an operation states for `values` or for `intervals`, unless the node's outcomes have such."""
    for kind, numbers in stated.items():
        if numbers not in (None, [], {}) and not getattr(node, kind):
            raise Error(f'The outcomes of "{node.name}" have no {kind}, so the new ones cannot have any.')


def split_interval(node: Node, at: int, cuts: Sequence[float]) -> list[Interval]:
    """The parts of one outcome's interval, which run in the same direction as the node's outcomes."""
    low, high = ends_of(node.intervals)
    if not all(a < b for a, b in pairwise([low[at], *sorted(cuts), high[at]])):
        raise Error(f'The cut points must differ, and lie inside "{node.outcomes[at]}", which is {meanings(node)[at]}.')
    parts = list(pairwise([node.intervals[at][0], *sorted(cuts), node.intervals[at][1]]))
    return parts[::-1] if low[0] > low[-1] else parts


def merged_interval(node: Node, merged: Sequence[int]) -> Interval:
    """The one interval that some outcomes cover together."""
    ordered = sorted(merged, key=ends_of(node.intervals)[0].__getitem__)
    for a, b in pairwise(ordered):
        if node.intervals[a][1] != node.intervals[b][0]:
            raise Error(f"The intervals of {quoted([node.outcomes[a], node.outcomes[b]])} do not meet.")
    return node.intervals[ordered[0]][0], node.intervals[ordered[-1]][1]


def numbers_for(node: Node, outcomes: Sequence[str], stated: Mapping[str, object], noun: str) -> tuple:
    """The values or intervals that an operation states by name, in the order of `outcomes`. It must state each."""
    if strangers := [name for name in stated if name not in outcomes]:
        raise Error(f'"{noun}s" names {quoted(strangers)}, which is not among {quoted(outcomes)}.')
    if missing := [name for name in outcomes if name not in stated]:
        raise Error(f'Each outcome of "{node.name}" needs its {noun}. Give that of {quoted(missing)}.')
    return tuple(stated[name] for name in outcomes)


def ends_of(intervals: Sequence[Interval]) -> tuple[Array, Array]:
    """The low ends and the high ends, with infinity for those that are open."""
    ends = np.array(intervals, float)
    low, high = np.where(np.isnan(ends), [-np.inf, np.inf], ends).T
    return low, high
