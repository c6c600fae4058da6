"""Finish fitting likelihoods by Newton's method on the convex dual.

Each step changes the logarithms of the likelihoods by some l that lowers

    log E[exp(l)] - Σ Q(z) GIVE log(1 + l(z) / GIVE),    where l(z) = Σ R(y given z) l(z, y),

with a term for each stated row z. The gradient at l = 0 is Q(z, y) - R(y given z) Q(z), which is zero exactly where
the constraints are met. As GIVE goes to zero this is the dual with the features 1[z](1[y] - R(y given z)), whose
minimum may make a stated row so rare that no arithmetic could meet it. A little give holds Q(z) up. It makes no
difference to joint constraints, for which the result is the minimum of the I-divergence.

The unknowns are the cells that are stated to be above zero. The first sweep has ruled the others out for good.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from integration.core.progress import Tracker, has_stalled
from integration.core.solvers.damping import Damped, longest_within
from integration.core.solvers.product import ancestors_of, product_of
from integration.core.solvers.projection import Projection
from integration.core.solvers.segments import Segments
from networks.core.indexed_constraint import TINY, TOLERANCE, IndexedConstraint, normalised
from networks.core.network import Network
from networks.core.node import Array, Indices

FINISHING = "Finishing likelihoods"

NEWTON_ENTRIES = 4_000
"""Past this many combinations of outcomes in those cells, Newton's matrix is too large."""
LONGEST_STEP = 64.0
"""The most that one step changes the logarithm of a likelihood."""
FAINTEST = -300.0
"""The logarithm of the least probability of the added nodes' observations. Other tools would underflow."""
GIVE = 0.1


def can_finish(constraints: Sequence[IndexedConstraint]) -> bool:
    return (
        sum(int(np.count_nonzero(constraint.spread(constraint.wanted.ravel()))) for constraint in constraints)
        <= NEWTON_ENTRIES
    )


def finish_likelihoods(network: Network, projection: Projection, aim: float, patience: int, tracker: Tracker) -> None:
    """Gives up once `patience` steps have failed to halve the residual."""
    effective = _effective(network, projection, tracker)
    residuals, best, radius = [max(projection.residuals())], projection.logs.copy(), 4.0
    while radius and residuals[-1] > aim and not has_stalled(residuals, patience):
        radius = _descend(projection, effective, radius, tracker)
        residuals.append(max(projection.residuals()))
        tracker.record(FINISHING, residuals[-1])
        if residuals[-1] == min(residuals):
            best = projection.logs.copy()
    projection.weigh_all(best)


def _descend(projection: Projection, effective: Callable[[Array], Array], radius: float, tracker: Tracker) -> float:
    """Take the longest damped step within the radius that lowers the dual. Return the next radius, or else 0."""
    widths = [len(row) for constraint in projection.constraints for row in constraint.wanted]
    alive = np.flatnonzero(projection.wanted)
    row_of = np.repeat(np.arange(len(widths)), widths)[alive]
    rows = projection.wanted[alive] * (np.arange(len(widths))[:, None] == row_of)
    pairs = cell_pairs(projection, tracker)
    masses = pairs.diagonal()
    if (reach := np.bincount(row_of, masses)).min() < TINY:
        return 0
    wanted = reach @ rows
    hessian = pairs - np.outer(masses, masses) + rows.T * (reach / GIVE) @ rows
    solutions = Damped(hessian, np.sqrt(masses + wanted + TOLERANCE * reach[row_of])).solutions(wanted - masses)
    steps, rises = np.zeros((len(projection.logs), solutions.shape[1])), rows @ solutions / GIVE
    steps[alive] = effective(solutions)
    lengths = abs(steps).max(axis=0)
    start, height = projection.logs.copy(), projection.product.log_total()
    for _ in range(20):
        i = longest_within(lengths, radius)
        share = min(1, radius / (lengths[i] + TINY), 0.9 / max(-rises[:, i].min(), TINY))
        projection.weigh_all(start + share * steps[:, i])
        total = projection.product.log_total()
        # A rare row moves the dual by less than rounding does.
        is_lower = total - GIVE * reach @ np.log1p(share * rises[:, i]) <= height + 1e-13
        if is_lower and total - sum(logs.max() for logs in projection.likelihoods()) > FAINTEST:
            return min(2 * radius, LONGEST_STEP)
        radius = share * lengths[i] / 4
    projection.weigh_all(start)
    return 0


def cell_pairs(projection: Projection, tracker: Tracker) -> Array:
    """The probability of every two cells together."""
    constraints, marginals = projection.constraints, np.concatenate(projection.marginals())
    combinations = list(map(_combinations, constraints))
    starts = Segments([len(constraint.cell_of) for constraint in constraints]).starts
    chosen = np.concatenate(list(map(np.add, starts, combinations)))
    below = np.zeros((len(chosen), len(chosen)))
    for i, part in enumerate(Segments(list(map(len, combinations))).slices[:-1]):
        tracker.tick(FINISHING)
        given = projection.product.later_given(i, combinations[i])
        below[part.stop :, part] = given[chosen[part.stop :] - starts[i + 1]] * marginals[chosen[part]]
    pairs = below + below.T + np.diag(marginals[chosen])
    cells = np.concatenate(
        [t.cell_of[c] + p.start for t, c, p in zip(constraints, combinations, projection.parts, strict=True)]
    )
    firsts = np.unique(cells, return_index=True)[1]
    return pairs if len(firsts) == len(cells) else np.add.reduceat(np.add.reduceat(pairs, firsts), firsts, axis=1)


def _combinations(constraint: IndexedConstraint) -> Indices:
    """The combinations of outcomes in the cells that are unknowns, cell by cell."""
    found = np.flatnonzero(constraint.spread(constraint.wanted.ravel()))
    return found[constraint.cell_of[found].argsort(kind="stable")]


def _effective(network: Network, projection: Projection, tracker: Tracker) -> Callable[[Array], Array]:
    """The map that rids a step of the parts that cancel between overlapping likelihoods.

    Nearly redundant constraints take huge steps for a modest change, and their likelihoods would overflow. What
    cancels depends only on which combinations are possible, so it is found where none of them is rare.
    """
    scopes = [constraint.scope for constraint in projection.constraints]
    level = network.with_nodes(replace(n, table=normalised(np.sign(n.table))) for n in ancestors_of(network, scopes))
    flat = Projection(projection.constraints, product_of(level, scopes))
    flat.weigh_all(np.where(np.isfinite(projection.logs), 0, -np.inf))
    pairs = cell_pairs(flat, tracker)
    scale = np.sqrt(np.where(pairs.diagonal(), pairs.diagonal(), 1))[:, None]
    values, vectors = np.linalg.eigh(pairs / scale / scale.T)
    vectors = vectors[:, values > 1e-12]
    return lambda steps: vectors @ (vectors.T @ (steps * scale)) / scale
