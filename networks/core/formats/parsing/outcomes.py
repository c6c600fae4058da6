"""Names for outcomes that a file only numbers, or gives as values or intervals."""

from collections import Counter
from itertools import pairwise

from groundwork import limits
from groundwork.errors import TooLarge
from networks.core.formats.syntax.scanner import numbers, words


def named_outcomes(labels: list[str], values: str, are_bounds: bool, count: int = 0) -> list[str]:
    """Each outcome's label or, where that is empty, its value, its interval or its number."""
    if count > limits.OUTCOMES:
        raise TooLarge(f"There are {count:,} outcomes, and the limit is {limits.OUTCOMES:,}.")
    labels = [label.strip() for label in labels]
    if labels and all(labels):
        return labels
    printed = [f"{value:.15g}" for value in numbers(words(values, limits.OUTCOMES + 2)[: limits.OUTCOMES + 2])]
    derived = [low if low == high else f"{low} to {high}" for low, high in pairwise(printed)] if are_bounds else printed
    count = len(labels) or count or len(derived)
    if len(derived) != count:
        derived = [f"state{i}" for i in range(count)]
    return told_apart([label or other for label, other in zip(labels or derived, derived, strict=True)])


def told_apart(labels: list[str]) -> list[str]:
    """Make labels unique by numbering their repeats, which tools allow where labels are only for display."""
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return names
