"""Formats probabilities and utilities for display. Rounding never makes an event look impossible or certain."""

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
