"""Newton's equations, solved for a whole ladder of dampings at once (Levenberg and Marquardt).

Constraints overlap, so the equations are always singular, and near the edge of what can be met they are badly
conditioned too. Damping keeps the well-determined part of a step and shortens the rest.
"""

import numpy as np

from networks.core.node import Array

DAMPINGS = np.logspace(1, -15, 49)


def damped_solutions(matrix: Array, right: Array, scale: Array) -> Array:
    """Column j solves (matrix + DAMPINGS[j] diag(scale)²) x = right, so the steps grow from left to right."""
    values, vectors = np.linalg.eigh(matrix / scale / scale[:, None])
    along = (right / scale) @ vectors
    return vectors @ (along[:, None] / (np.maximum(values, 0)[:, None] + DAMPINGS)) / scale[:, None]
