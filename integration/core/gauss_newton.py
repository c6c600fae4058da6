"""Finish E-IPFP, whose sweeps crawl where a constraint's variables are only weakly linked.

Each step linearises every cell's probability in the logarithms of the tables' entries and of the likelihoods,
and takes the smallest change that meets the linear equations. Smallest is in the Fisher metric, in which a plain
sweep is the gradient step, so the fit goes on in the direction that the sweeps have set.

Progress is judged by the length of that change, and not by the residual: a long step that sets a weak link right
upsets the strong ones, which the next step mends with ease.
"""

import numpy as np

from integration.core.damping import Damped, longest_within
from integration.core.jacobian import FINISHING, Jacobian
from integration.core.progress import has_stalled
from integration.core.tables import Tables
from networks.core.node import Array
from networks.core.targets import TOLERANCE, normalised

RADIUS = 1.0
"""The longest step, in the Fisher metric. A step of length r moves the network by about r²/2 nats."""
SHORT = 0.1
"""After a step this short, the same linear equations serve again for as long as they work well."""


def finish_tables(jacobian: Jacobian, aim: float, reach: float, patience: int) -> list[float]:
    """Step until the residual is down to `aim`, or would need a change longer than `reach`, or has stalled.

    Return each target's residual, or after a failure the part of it that the steps could not remove.
    """
    tables, projection = jacobian.tables, jacobian.tables.projection
    wanted = projection.wanted
    radius, is_stale = RADIUS, True
    distances: list[float] = []
    masses, misses = _misses(tables)
    while True:
        if is_stale:
            derivatives, scale = jacobian.at(masses)
            matrix = derivatives.T @ derivatives
            damped = Damped(matrix, np.sqrt(2 * wanted - misses + aim))
        solutions = damped.solutions(misses)
        moves = matrix @ solutions
        lengths, left = np.sqrt(abs(solutions * moves).sum(axis=0)), abs(misses[:, None] - moves)
        beyond = left[:, longest_within(lengths, reach)]
        enough = int(np.argmax(left.max(axis=0) <= max(aim / 4, 2 * beyond.max())))
        if is_stale:
            distances.append(lengths[enough])
            # What the equations cannot remove may be their own error, which goes with the square of the step.
            if beyond.max() > TOLERANCE + lengths[enough] ** 2 or has_stalled(distances, patience):
                unmet = left[:, longest_within(lengths, radius)]
                return [(unmet if unmet.max() > TOLERANCE else abs(misses))[part].max() for part in projection.parts]
            if len(distances) > 1:
                radius = radius / 2 if distances[-1] > distances[-2] else min(1.5 * radius, RADIUS)
        elif lengths[enough] > SHORT:
            is_stale = True
            continue
        chosen = min(enough, longest_within(lengths, radius))
        _move(tables, derivatives @ solutions[:, chosen] / scale)
        before = abs(misses).max()
        masses, misses = _misses(tables)
        jacobian.watch.record(FINISHING, residual := abs(misses).max())
        if residual <= aim:
            return [abs(misses[part]).max() for part in projection.parts]
        is_stale = lengths[chosen] > SHORT or residual > before / 3


def _misses(tables: Tables) -> tuple[list[Array], Array]:
    """Each target's cells' probabilities, and by how much each cell falls short within its row."""
    projection = tables.projection
    masses = projection.masses()
    return masses, projection.wanted - np.concatenate([normalised(mass) for mass in masses], axis=None)


def _move(tables: Tables, step: Array) -> None:
    # Probabilities are linear in each entry, so 1 + step is more exact than exp(step) as far as it stays positive.
    factors = np.where(step > -0.5, 1 + step, 0.25 / np.maximum(-step, 0.5))
    count = len(tables.entries)
    tables.set(tables.entries * factors[:count])
    likelihoods = np.log(factors[count:])
    for i, part in enumerate(tables.projection.parts[: tables.carried]):
        tables.projection.weigh(i, tables.projection.logs[part] + likelihoods[part])
