"""Finish E-IPFP, whose sweeps crawl where a constraint's variables are only weakly linked.

Each step linearises every cell's probability in the logarithms of the tables' entries and of the likelihoods,
and takes the smallest change that meets the linear equations. Smallest is in the Fisher metric, in which a plain
sweep is the gradient step, so the fit goes on in the direction that the sweeps have set.

Progress is judged by the length of that change, and not by the residual: a long step that sets a weak link right
upsets the strong ones, which the next step mends with ease.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from integration.core.damping import Damped, longest_within
from integration.core.eipfp import Tables, sweep_tables
from integration.core.jacobian import FINISHING, Jacobian
from integration.core.progress import Watch, has_stalled
from networks.core.node import Array
from networks.core.targets import normalised

RADIUS = 1.0
"""The longest step, in the Fisher metric. A step of length r moves the network by about r²/2 nats."""
SHORT = 0.1
"""After a step this short, the same linear equations serve again for as long as they work well."""


class Effort(NamedTuple):
    """When to give up on the tables."""

    sweeps: int
    """How many sweeps may fail to halve the residual. A quick fit turns to the steps sooner, if it can take any."""
    steps: int
    """How many steps may fail to halve the length of the change that is still needed."""
    reach: float
    """The longest change worth trying for."""
    work: float
    """The most numbers that the passes for one step may make. A hundred million take about a second."""


QUICK = Effort(sweeps=5, steps=8, reach=30, work=1e8)
"""For the methods that can add a node, which then moves the network less than a long change would."""
THOROUGH = Effort(sweeps=30, steps=30, reach=1e6, work=inf)


def fit_tables(tables: Tables, aim: float, effort: Effort, watch: Watch) -> list[float]:
    """Return each target's residual, or after a failure the part of it that the steps could not remove."""
    jacobian = Jacobian(tables, watch)
    can_step = jacobian.is_affordable(effort.work)
    if can_step and effort is QUICK:
        residuals = sweep_tables(tables, aim, 1, 5 if jacobian.is_cheap else 2, watch)
    else:
        residuals = sweep_tables(tables, aim, effort.sweeps, 2, watch)
    return _finish(jacobian, aim, effort) if max(residuals) > 2 * aim and can_step else residuals


def _finish(jacobian: Jacobian, aim: float, effort: Effort) -> list[float]:
    """Each column of `solutions` is a step, with one of the `lengths` and what it would leave of the misses."""
    tables, projection = jacobian.tables, jacobian.tables.projection
    wanted = projection.wanted
    radius, is_stale = RADIUS, True
    distances: list[float] = []
    masses, misses = misses_of(tables)
    while True:
        if is_stale:
            matrix = jacobian.linearise(masses)
            damped = Damped(matrix, np.sqrt(2 * wanted - misses + aim))
        solutions = damped.solutions(misses)
        moves = matrix @ solutions
        lengths, left = np.sqrt(abs(solutions * moves).sum(axis=0)), abs(misses[:, None] - moves)
        # What is `beyond` any step within reach stays. Near the tolerance, there is little room to leave more.
        beyond = left[:, longest_within(lengths, effort.reach)].max()
        allowed = max(aim / 4, 2 * beyond if beyond > 2 * aim else min(2 * beyond, beyond / 2 + aim))
        enough = int(np.argmax(left.max(axis=0) <= allowed))
        if is_stale:
            distances.append(lengths[enough])
            # What the equations cannot remove may be their own error, which goes with the square of the step.
            is_hopeless = beyond > 2 * aim + lengths[enough] ** 2
            if is_hopeless or has_stalled(distances, effort.steps):
                unmet = left[:, longest_within(lengths, radius)]
                return [(unmet if unmet.max() > 2 * aim else abs(misses))[part].max() for part in projection.parts]
            if len(distances) > 1:
                radius = radius / 2 if distances[-1] > distances[-2] else min(1.5 * radius, RADIUS)
        elif lengths[enough] > SHORT:
            is_stale = True
            continue
        chosen = min(enough, longest_within(lengths, radius))
        move(tables, jacobian.step(solutions[:, chosen]))
        before = abs(misses).max()
        masses, misses = misses_of(tables)
        jacobian.watch.record(FINISHING, residual := abs(misses).max())
        if residual <= 2 * aim:
            return [abs(misses[part]).max() for part in projection.parts]
        is_stale = lengths[chosen] > SHORT or residual > before / 3


def misses_of(tables: Tables) -> tuple[list[Array], Array]:
    """Each target's cells' probabilities, and by how much each cell falls short within its row."""
    projection = tables.projection
    masses = projection.masses()
    return masses, projection.wanted - np.concatenate([normalised(mass) for mass in masses], axis=None)


def move(tables: Tables, step: Array) -> None:
    # Probabilities are linear in each entry, so 1 + step is more exact than exp(step) as far as it stays positive.
    factors = np.where(step > -0.5, 1 + step, 0.25 / np.maximum(-step, 0.5))
    count = len(tables.entries)
    tables.set(tables.entries * factors[:count])
    likelihoods = np.log(factors[count:])
    for i, part in enumerate(tables.projection.parts[: tables.carried]):
        tables.projection.weigh(i, tables.projection.logs[part] + likelihoods[part])
