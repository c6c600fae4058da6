"""G-tests on a study's counts, and the interval around each of its proportions."""

import numpy as np
import scipy

from networks.core.indexed_constraint import TINY, normalised
from networks.core.node import Array

LEVEL = 0.01
"""How often chance alone may pass for a finding, over all the tests of one kind together."""
Z_95 = 1.959964


def p_value(counts: Array, better: Array, worse: Array, freedom: float) -> float:
    """How often chance would favour the shares `better` over `worse` by as much as these counts do.

    The arrays have a distribution in each row. Small cells inflate G, so it gets Williams's correction. That counts an
    expectation below one case as one, since a cell that is nearly always empty adds nearly nothing.
    """
    counted = (counts > 0) & (better > 0) & (worse > 0)
    if not counted.any():
        return 1.0
    g = 2 * counts[counted] @ np.log(better[counted] / worse[counted])
    expected = counts.sum(axis=-1, keepdims=True) * worse
    correction = 1 + np.mean(1 / np.maximum(expected[expected > 0], 1)) / 6
    return float(scipy.special.chdtrc(max(freedom, 1), max(g, 0) / correction))


def is_significant(p: float, tests: int) -> bool:
    """Bonferroni's rule, for one of this many tests."""
    return p * tests < LEVEL


def free_cells(counts: Array, shares: Array) -> int:
    """The degrees of freedom of the rows that have cases: one for each possible cell, less one for each row."""
    return int(np.maximum(np.count_nonzero(shares[counts.any(axis=-1)], axis=-1) - 1, 0).sum())


def p_of_fit(counts: Array, shares: Array) -> float:
    """The test of whether the counts were drawn from these shares."""
    return p_value(counts, normalised(counts), shares, free_cells(counts, shares))


def p_of_independence(counts: Array) -> float:
    """The test of whether the last two axes are independent, at every position of the first."""
    rows, columns = counts.sum(axis=2), counts.sum(axis=1)
    spare = [np.maximum(np.count_nonzero(totals, axis=1) - 1, 0) for totals in (rows, columns)]
    return p_value(
        counts, normalised(counts), np.broadcast_to(normalised(columns)[:, None], counts.shape), np.dot(*spare)
    )


def intervals(counts: Array) -> tuple[Array, Array]:
    """The ends of Wilson's 95% interval for each cell's share of its row. With no cases it runs from 0 to 1."""
    n = counts.sum(axis=-1, keepdims=True)
    middle, spread = counts + Z_95**2 / 2, Z_95 * np.sqrt(counts * (n - counts) / (n + TINY) + Z_95**2 / 4)
    return np.clip((middle - spread) / (n + Z_95**2), 0, 1), np.clip((middle + spread) / (n + Z_95**2), 0, 1)
