"""Printing tables."""

import numpy as np

from networks.core.node import Array


def printed_rows(rows: Array, separator: str = " ") -> list[str]:
    """Each row with its numbers in full. Large tables repeat few numbers, so each is printed only once."""
    distinct, which = np.unique(np.ascontiguousarray(rows).view(np.int64), return_inverse=True)
    printed = np.array([repr(number) for number in distinct.view(float).tolist()], dtype=object)
    return [separator.join(row) for row in printed[which.reshape(rows.shape)].tolist()]


def bracketed(rows: list[str], sizes: tuple[int, ...], separator: str) -> str:
    """The rows, one on each line, in a level of brackets for each of the `sizes`."""
    for size in reversed(sizes):
        rows = [f"({separator.join(rows[start : start + size])})" for start in range(0, len(rows), size)]
    return rows[0]
