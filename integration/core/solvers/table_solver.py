"""Decide how far to take a fit of the tables: when the sweeps stop, what finishes them, and when to give up.

Sweeps come first, since they are cheap. `gauss_newton` meets what they leave unmet, and `descent` then lowers the
I-divergence to a local minimum.
"""

from dataclasses import dataclass, replace
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np
from propcache import cached_property

from integration.core.anchors import with_anchors
from integration.core.progress import has_stalled
from integration.core.solvers.descent import NEGLIGIBLE_BITS, descend
from integration.core.solvers.gauss_newton import GaussNewton
from integration.core.solvers.tables import Tables
from networks.core.node import Array


class Effort(NamedTuple):
    sweeps: int
    """How many sweeps may fail to divide the residual by `gain`. A quick fit turns to the steps sooner, if it can."""
    gain: float
    steps: int
    """How many steps may fail to halve the length of the change that is still needed."""
    work: float
    """The most numbers that the passes for one step may make."""
    precision: float
    """The share of the I-divergence that a step downhill must promise to gain. A costly step must promise more."""


QUICK = Effort(sweeps=2, gain=1.3, steps=8, work=1e7, precision=2e-3)
"""For the methods that can add a node instead."""
THOROUGH = Effort(sweeps=30, gain=2, steps=30, work=inf, precision=1e-5)

REACH = 2
"""How many times longer than the limit allows a linearised step may be, since it overstates a long change."""
LONGEST_REACH = 1e6
BLAMED_MISS = 0.02
"""One constraint that cannot be met leaves its neighbours a little off too, by less than this share of its miss."""
BLAMED_COST = 0.5
COSTLY_STEP = 5


@dataclass(frozen=True)
class Shortfall:
    """Why a fit of the tables failed."""

    names: set[str]
    """The constraints that were furthest from being met, or else those that cost the most."""
    bits: float | None = None
    """If all were met, the I-divergence, which is past the limit."""
    is_too_slow: bool = False


class TableSolver:
    def __init__(self, tables: Tables, effort: Effort, aim: float, minimum: float, limit: float = inf) -> None:
        """`minimum` is AddNode's I-divergence, and `limit` the largest that counts as success. Both are in bits."""
        self.tables, self.effort, self.aim, self.minimum, self.limit = tables, effort, aim, minimum, limit
        reach = min(REACH * sqrt(2 * log(2) * limit), LONGEST_REACH)
        self.steps = GaussNewton(tables, aim, effort.steps, reach)
        self._residuals: list[float] = []
        """The largest miss that each sweep left."""

    @cached_property
    def can_step(self) -> bool:
        """Finding this out takes planning, which a fit that sweeps can finish is spared."""
        return self.steps.jacobian.is_affordable(self.effort.work)

    def has_settled(self) -> bool:
        """Whether the sweeps have met the constraints, or no longer gain enough. Ask once before each sweep."""
        if not self.tables.residuals:
            return False
        self._misses = abs(self.tables.projection.misses()[1])
        self._residuals.append(self._misses.max())
        residuals = [self.tables.residuals[0], *self._residuals]
        if residuals[-1] <= self.aim:
            return True
        steps_are_better = self.effort is QUICK and has_stalled(residuals, 1, 5 if self.steps.jacobian.is_cheap else 2)
        return (steps_are_better and self.can_step) or has_stalled(residuals, self.effort.sweeps, self.effort.gain)

    def finish(self) -> Shortfall | None:
        """Meet the constraints with as little change as can be found, or say why that is not within the limit."""
        unmet = self.steps.meet() if self._misses.max() > 2 * self.aim and self.can_step else self._misses
        if unmet is not None and not unmet.max() <= 2 * self.aim:
            return Shortfall(self._worst(np.maximum, unmet, BLAMED_MISS), is_too_slow=not self.can_step)
        bits, costliest = self.tables.bits(), self._worst(np.add, self.tables.strain, BLAMED_COST)
        precision = self.effort.precision * (1 if self.steps.jacobian.is_cheap else COSTLY_STEP)
        # No tables are below the minimum, so near it there is nothing to gain.
        if bits - self.minimum > 3 * precision * bits + NEGLIGIBLE_BITS and self.can_step:
            self._hold_rows()
            bits = descend(self.steps, bits, precision, self.limit)
        return None if bits < self.limit else Shortfall(costliest, bits)

    def _hold_rows(self) -> None:
        """Anchor the rows of conditional constraints where they are, or descent would make the costly ones rare.

        All the cells of a waived constraint are held in the same way, or descent would undo what was done for it.
        """
        tables, count = self.tables, self.tables.node_count
        constraints = tables.projection.constraints
        anchors = {
            constraint: constraint.row_totals(tables.product.marginal(i))
            for i, constraint in enumerate(constraints)
            if not constraint.is_joint or constraint.wanted.size == 1
        }
        if anchors:
            in_nodes, in_tables = with_anchors(constraints[:count], anchors), with_anchors(constraints[count:], anchors)
            self.tables = tables.with_constraints(in_nodes, in_tables)
            self.steps = replace(self.steps, tables=self.tables)

    def _worst(self, reduction: np.ufunc, cells: Array, share: float) -> set[str]:
        """The constraints in the tables whose cells' numbers come to at least this share of the largest."""
        projection, count = self.tables.projection, self.tables.node_count
        scores = reduction.reduceat(cells, [part.start for part in projection.parts])[count:]
        return {projection.constraints[count + i].name for i in np.flatnonzero(~(scores < share * scores.max()))}
