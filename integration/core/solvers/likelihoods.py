"""Fit the likelihoods of added nodes by IPFP: each sweep multiplies every likelihood by R/Q.

Sweeps are sped up by Anderson's method, which extrapolates from the last few. They crawl when the solution has zeros
that no constraint states, and with conditional constraints they need not converge at all. `newton` then finishes.
"""

from collections.abc import Sequence

import numpy as np

from integration.core.progress import Tracker, has_stalled
from integration.core.solvers.newton import can_finish, finish_likelihoods
from integration.core.solvers.product import product_of
from integration.core.solvers.projection import Projection
from networks.core.indexed_constraint import TINY, IndexedConstraint
from networks.core.network import Network
from networks.core.node import Array

SWEEPING = "Fitting likelihoods"

REMEMBERED = 8
"""How many sweeps Anderson's method extrapolates from."""
LONGEST_STEP = 8.0
"""The most that one extrapolation changes the logarithm of a likelihood."""


def fit_likelihoods(
    network: Network, constraints: Sequence[IndexedConstraint], aim: float, is_patient: bool, tracker: Tracker
) -> Projection:
    """Fit a likelihood for each constraint until the residual is down to `aim`, or stalls.

    With `is_patient`, Newton's method gets ten times as many steps without progress before it gives up.
    """
    projection = Projection(constraints, product_of(network, [constraint.scope for constraint in constraints]))
    entries = sum(len(constraint.cell_of) for constraint in constraints)
    if not can_finish(constraints):
        _sweep(projection, aim, 200, tracker)
    # A Newton step costs about as much as one projection for each entry, so large constraints get more patience.
    elif _sweep(projection, aim, min(4 + entries // len(constraints) // 4, 30), tracker) > aim:
        finish_likelihoods(network, projection, aim, 60 if is_patient else 6, tracker)
    return projection


def _sweep(projection: Projection, aim: float, patience: int, tracker: Tracker) -> float:
    """Sweep until the residual is down to `aim` or has stalled, and return it."""
    wanted = projection.wanted
    alive = np.flatnonzero(wanted)
    weights = np.sqrt(wanted[alive])
    ends: list[Array] = []
    moves: list[Array] = []
    residuals: list[float] = []
    best = projection.logs.copy()
    while not has_stalled(residuals, patience):
        start = projection.logs[alive]
        residual = projection.sweep()
        # A sweep sees the residual that the one before it left. Measure anew where this one may have been enough.
        may_be_done = not residuals or residual * min(residual / residuals[-1], 1) <= aim
        if may_be_done and projection.constraints[0].residual(projection.product.marginal(0)) <= aim:
            residual = max(projection.residuals())
        tracker.record(SWEEPING, residual)
        if residual <= aim:
            return residual
        if not residuals or residual < min(residuals):
            best = projection.logs.copy()
        elif residual > 2 * residuals[-1] and len(residuals) > 1:
            ends, moves = [], []
        end = projection.logs[alive]
        if residuals:  # The first sweep goes too far to say anything about the later ones.
            ends, moves = [*ends[-REMEMBERED:], end], [*moves[-REMEMBERED:], (end - start) * weights]
        residuals.append(residual)
        if len(ends) > 1:
            logs = projection.logs.copy()
            logs[alive] += _extrapolation(np.array(ends), np.array(moves))
            projection.weigh_all(logs)
    projection.weigh_all(best)
    return max(projection.residuals())


def _extrapolation(ends: Array, moves: Array) -> Array:
    """From the last sweep's end to the mixture of ends whose sweeps, mixed alike, move least."""
    shares = np.linalg.lstsq((moves[-1] - moves[:-1]).T, moves[-1], rcond=1e-10)[0]
    step = shares @ (ends[:-1] - ends[-1])
    return step * min(1, LONGEST_STEP / (abs(step).max() + TINY))
