"""Meet constraints in the tables by Gauss-Newton steps, where E-IPFP's sweeps would crawl along weak links.

Each step linearises every cell's probability in the logarithms of the tables' entries and of the likelihoods,
and takes the smallest change that meets the linear equations. Smallest is in the Fisher metric, in which a plain
sweep is the gradient step, so the fit goes on in the direction that the sweeps have set.

Progress is judged by the length of that change, and not by the residual: a long step that sets a weak link right
upsets the strong ones, which the next step mends with ease.
"""

from dataclasses import dataclass

import numpy as np

from integration.core.progress import has_stalled
from integration.core.solvers.damping import Damped, longest_within
from integration.core.solvers.jacobian import FINISHING, Jacobian
from integration.core.solvers.tables import Tables
from networks.core.node import Array

RADIUS = 1.0
"""The longest step, in the Fisher metric. A step of length r moves the network by about r²/2 nats."""
SHORT = 0.1
"""After a step this short, the same linear equations serve again for as long as they work well."""


@dataclass
class GaussNewton:
    tables: Tables
    aim: float
    patience: int
    """How many steps may fail to halve the length of the change that is still needed."""
    reach: float
    """The longest change worth trying for."""

    def __post_init__(self) -> None:
        self.jacobian = Jacobian(self.tables)
        self.is_linearised = False

    def meet(self, is_stale: bool = True) -> Array | None:
        """Step until the constraints are met. After a failure, return the part of each cell's miss that stays.

        It starts with the linear equations that it has, unless they are stale.
        """
        return self._run(is_stale, near=None)

    def approach(self, near: float) -> Array | None:
        """Step until fresh equations can be met by a step no longer than `near`. Return that step, or None."""
        return self._last_step if self._run(True, near) is None else None

    def _run(self, is_stale: bool, near: float | None) -> Array | None:
        tables, aim, radius = self.tables, self.aim, RADIUS
        distances: list[float] = []
        masses, misses = tables.projection.misses()
        while not (before := abs(misses).max()) <= 2 * aim or near is not None:
            if is_stale:
                self._matrix, self.is_linearised = self.jacobian.linearise(masses), True
                self._damped = Damped(self._matrix, np.sqrt(2 * tables.projection.wanted - misses + aim))
            solutions, lengths, left = self._solve(misses)
            # What is `beyond` any step within reach stays. Near the tolerance, there is little room to leave more.
            beyond = left[:, longest_within(lengths, self.reach)].max()
            allowed = max(aim, 2 * beyond if beyond > 2 * aim else min(2 * beyond, beyond / 2 + aim))
            enough = int(np.argmax(left.max(axis=0) <= allowed))
            if is_stale:
                distances.append(lengths[enough])
                # What the equations cannot remove may be their own error, which goes with the square of the step.
                is_hopeless = beyond > 2 * aim + lengths[enough] ** 2
                if is_hopeless or has_stalled(distances, self.patience):
                    unmet = left[:, longest_within(lengths, min(radius, self.reach))]
                    return unmet if unmet.max() > 2 * aim else abs(misses)
                if near is not None and (lengths[enough] <= near or before <= 2 * aim):
                    self._last_step = self.jacobian.step(solutions[:, enough])
                    break
                if len(distances) > 1:
                    radius = radius / 2 if distances[-1] > distances[-2] else min(1.5 * radius, RADIUS)
            elif lengths[enough] > SHORT:
                is_stale = True
                continue
            chosen = min(enough, longest_within(lengths, radius))
            tables.move(self.jacobian.step(solutions[:, chosen]))
            tables.strain += solutions[:, chosen] * misses / 2
            masses, misses = tables.projection.misses()
            tables.tracker.record(FINISHING, residual := abs(misses).max())
            is_stale = near is not None or lengths[chosen] > SHORT or residual > before / 3
        return None

    def tangent(self, step: Array) -> Array:
        """The nearest step to this one that moves no cell, by the latest linear equations."""
        solutions, _, left = self._solve(self.jacobian.effect(step))
        worst = left.max(axis=0)
        return step - self.jacobian.step(solutions[:, np.argmax(worst <= max(self.aim / 4, 2 * worst.min()))])

    def _solve(self, changes: Array) -> tuple[Array, Array, Array]:
        """Ever longer steps towards these changes of the cells, in columns: each with its length and what it leaves."""
        solutions = self._damped.solutions(changes)
        moves = self._matrix @ solutions
        return solutions, np.sqrt(abs(solutions * moves).sum(axis=0)), abs(changes[:, None] - moves)
