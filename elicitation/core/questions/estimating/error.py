"""The estimated error of a grid's open rows, and the order in which to ask them.

The estimate rests on how far the latest answers fell from the predictions that were made before they were seen. It
leans to the high side, so that about nine tables in ten are truly within it. It is not a bound. Its constants were
fitted on published tables, as docs/methods-estimating.md describes.
"""

from math import inf

import numpy as np

from elicitation.core.questions.estimating.grid import Grid, distance
from elicitation.core.questions.estimating.mixture import Forecast
from networks.core.node import Array, Indices

CAUTION = 1.85
"""Sets the trade between the number of questions and the share of tables that are truly within their error."""
CERTAIN = 0.995
ALIKE = 0.03
"""Rows that are this close show no effect of any parent."""


def estimated_error(grid: Grid, found: Forecast, weights: Array) -> float:
    """The weighted sum of the open rows' distances from the truth, or infinity if there are too few answers to tell."""
    if not (total := float(weights.sum())):
        return 0.0
    from_nothing = not grid.has_references and len(grid.known) == grid.answered
    # In a new table the first answer had nothing to be predicted from.
    start = int(from_nothing and len(found.misses) == grid.answered)
    misses, shares = found.misses[start:], weights / total
    if len(misses) < 1 + from_nothing:
        return inf
    is_flat = from_nothing and np.ptp(grid.values, axis=0).max() < ALIKE
    if from_nothing and not is_flat and not grid.is_utility and grid.values.max(axis=1).mean() > CERTAIN:
        # A logic gate's early misses only chose among the gates. What counts is whether the choice is still open.
        return total * min(1, 0.8 * float(shares @ found.open.doubt)) if grid.answered > 3 else inf

    floor = 0.02 / grid.answered  # a few exact hits may be luck
    miss = np.average(misses, weights=0.5 ** np.arange(len(misses))[::-1]) + floor
    left_out = found.leave_one_out * (shares @ found.open.deviation) + floor
    disagreement = shares @ found.open.disagreement + floor
    # Predictions that hardly vary may mean that the rows which differ have not been found yet.
    variety = shares @ distance(found.open.rows, shares @ found.open.rows) + 0.01
    # A single number comes close by luck far more often than several do.
    caution = CAUTION * (2 if grid.values.shape[1] == 2 else 1) * (2 if is_flat else 1)
    return total * min(1, float(caution * np.sqrt(miss * left_out) * (disagreement / variety) ** 0.25))


def most_informative(grid: Grid, found: Forecast, weights: Array, count: int) -> Indices:
    """The open rows with the greatest weight times doubt. Each makes those near it less worth asking."""
    rows = grid.open
    worth, positions, chosen = (weights + 1e-12) * found.open.doubt, grid.positions[rows], []
    for _ in range(min(count, len(rows))):
        chosen.append(best := worth.astype(np.float32).argmax())  # rounding must not choose among ties
        worth *= 1 - 0.7 * np.exp(-abs(positions - positions[best]).sum(axis=1))
        worth[best] = -1
        worth[worth > 0] /= worth.max()  # so that a long list does not underflow
    return rows[np.array(chosen, np.intp)]


def likely_answers(weights: Array, has_references: bool, tolerance: float) -> int:
    """About how many of the rows with these weights are asked before the estimated error is within the tolerance."""
    left = np.sort(weights).cumsum()
    needed = int((left > tolerance).sum())  # then even the worst estimates would do
    usual = (1.1 if has_references else 1.7) * needed**0.62 * (0.05 / max(tolerance, 1e-9)) ** 0.35
    return min(len(weights), max(1 if has_references else 3, min(needed, round(usual))))
