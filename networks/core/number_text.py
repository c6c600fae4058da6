"""Formats probabilities and utilities for display. Rounding never makes an event look impossible or certain."""

from collections.abc import Callable
from math import floor, isnan, log10


def probability_text(p: float) -> str:
    """`0.11`, `0.000123`, `1.23e-07`, `0.99998`: three significant digits of p, and enough of 1 - p to show."""
    if isnan(p):
        return "–"
    if 0.999 < p < 1:
        return f"{p:.{min(1 - floor(log10(1 - p)), 12)}f}".rstrip("0").rstrip(".")
    return f"{p:.3g}"


def percent_text(p: float) -> str:
    """`11%`, `0.0123%`, `99.998%`, and `1 in 8,100,000` for what is rarer than one in a million."""
    if isnan(p):
        return "–"
    if 1e-15 < p < 1e-6:
        return f"1 in {float(f'{1 / p:.2g}'):,.0f}"
    return f"{float(probability_text(p)) * 100:.12g}%"


def utility_text(utility: float) -> str:
    return f"{utility:,.0f}" if 1e5 <= abs(utility) < 1e15 else f"{utility + 0.0:,.6g}"


def cases_text(number: float) -> str:
    """A number of cases, which weights or a study's proportions can make a fraction."""
    return f"{number:,.1f}".removesuffix(".0")


def distinguishable_texts(
    before: float | None,
    after: float | None,
    text: Callable[[float], str],
    longer: Callable[[float, int], str] = "{0:.{1}g}".format,
) -> tuple[str, str]:
    """Two numbers as text, with more digits than usual where that is needed to see that they differ.

    `longer` writes a number with a given count of significant digits.
    """
    if before is None or after is None:
        return "" if before is None else text(before), "" if after is None else text(after)
    texts = [(text(before), text(after)), *((longer(before, n), longer(after, n)) for n in range(4, 9))]
    return next((pair for pair in texts if pair[0] != pair[1]), texts[0])


def distinguishable_percents(before: float | None, after: float | None) -> tuple[str, str]:
    """The same for probabilities as percentages. Those that are written as `1 in 8,100,000` get no more digits."""
    return distinguishable_texts(
        before, after, percent_text, lambda p, digits: f"{100 * p:.{digits}g}%" if p >= 1e-6 else percent_text(p)
    )
