"""AddNode: meet the constraints by likelihoods alone, and leave every table as it is.

Sweeps of projections are IPFP. They are sped up by Anderson's method, which extrapolates from the last few.
They crawl when the solution has zeros that no constraint states, and with conditional constraints they need not
converge at all. Newton's method then finishes on the convex dual: minimise log E[exp(λ·f)] over λ, where each
cell has the feature f = 1[z](1[y] - R(y given z)). Its gradient is zero exactly where the constraints are met.
"""

import numpy as np

from integration.core.damping import damped_solutions
from integration.core.progress import Watch, has_stalled
from integration.core.projection import Projection
from networks.core.node import Array
from networks.core.targets import TINY, Target

SWEEPING, FINISHING = "Fitting likelihoods", "Finishing likelihoods"

REMEMBERED = 8
"""How many sweeps Anderson's method extrapolates from."""
LONGEST_STEP = 8.0
"""The most that one extrapolation or Newton step changes the logarithm of a likelihood."""
NEWTON_CELLS = 4_000
"""Past this many cells Newton's matrix is too large, and the sweeps get more patience instead."""
NEWTON_PATIENCE = 25


def fit_likelihoods(projection: Projection, aim: float, watch: Watch) -> float:
    """Bring the residual down to `aim` or as near as can be, and return it."""
    cells = len(projection.logs)
    if cells > NEWTON_CELLS:
        return _sweep(projection, aim, 200, watch)
    # A Newton step costs about as much as one projection for each cell.
    residual = _sweep(projection, aim, min(4 + cells // len(projection.targets) // 4, 30), watch)
    return residual if residual <= aim else _newton(projection, aim, watch)


def _sweep(projection: Projection, aim: float, patience: int, watch: Watch) -> float:
    wanted = projection.wanted
    alive = np.flatnonzero(wanted)
    weights = np.sqrt(wanted[alive])
    ends: list[Array] = []
    moves: list[Array] = []
    residuals: list[float] = []
    best = projection.logs
    while not has_stalled(residuals, patience):
        start = projection.logs[alive]
        residual = max(projection.project(i) for i in range(len(projection.targets)))
        if residual <= aim or not residuals:
            residual = max(projection.residuals())
        watch.record(SWEEPING, residual)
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


def _newton(projection: Projection, aim: float, watch: Watch) -> float:
    residuals = [max(projection.residuals())]
    best = projection.logs.copy()
    while residuals[-1] > aim and not has_stalled(residuals, NEWTON_PATIENCE) and _descend(projection, watch):
        residuals.append(max(projection.residuals()))
        watch.record(FINISHING, residuals[-1])
        if residuals[-1] == min(residuals):
            best = projection.logs.copy()
    projection.weigh_all(best)
    return min(residuals)


def _descend(projection: Projection, watch: Watch) -> bool:
    """Take the longest damped step that lowers the dual. False if there is none."""
    targets, parts, product = projection.targets, projection.parts, projection.product
    features = [_features(target) for target in targets]
    weighted = [f * marginal for f, marginal in zip(features, projection.marginals(), strict=True)]
    gradient = np.concatenate([f.sum(axis=1) for f in weighted])
    # Second moments, not covariances: they are the Hessian of E[exp(λ·f)] itself, which is convex too.
    hessian = np.empty((len(gradient), len(gradient)))
    for i, part in enumerate(parts):
        watch.tick(FINISHING)
        hessian[part] = weighted[i] @ np.hstack([g @ f.T for g, f in zip(product.given_each(i), features, strict=True)])
    if not hessian.any():
        return False
    steps = damped_solutions(hessian, -gradient, np.sqrt(hessian.diagonal() + TINY))
    for target, part in zip(targets, parts, strict=True):
        rows = steps[part].reshape(*target.wanted.shape, -1)
        rows -= (target.wanted[..., None] * rows).sum(axis=1, keepdims=True)
    start, height = projection.logs.copy(), product.log_total()
    longest = max(np.count_nonzero(np.maximum.accumulate(abs(steps).max(axis=0)) <= LONGEST_STEP), 1) - 1
    step = steps[:, longest] * min(1, LONGEST_STEP / (abs(steps[:, longest]).max() + TINY))
    for _ in range(20):
        projection.weigh_all(start + step)
        if product.log_total() <= height + 1e-13:  # A rare row moves the total by less than rounding does.
            return True
        step = step / 2
    return False


def _features(target: Target) -> Array:
    """Shape (cells, combinations of outcomes)."""
    cells = np.arange(target.wanted.size)[:, None]
    width = target.wanted.shape[1]
    return (cells == target.cell_of) - target.wanted.reshape(-1, 1) * (cells // width == target.cell_of // width)
