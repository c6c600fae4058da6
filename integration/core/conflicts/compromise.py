"""Softens conflicting constraints until they can all be met. The result is offered to the user, and never imposed.

Before each projection a constraint gives way by a hundredth towards the distribution, as in E-IPFP-SMOOTH but with
added nodes. The softened tables are read off the distribution that this ends with, so they agree exactly.
A study can conflict only with a zero of the source, and gives way by losing its cases in those cells.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from groundwork.errors import Conflict
from integration.core.fit import check, prepared
from integration.core.progress import Progress, Tracker
from integration.core.reporting.cells import cells
from integration.core.result import measure
from integration.core.solvers.product import product_of
from integration.core.solvers.projection import SMOOTH_SWEEPS, Projection
from networks.core.constraint import Constraint
from networks.core.constraint_json import write_constraints
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint, normalised
from networks.core.inference import one_thread
from networks.core.network import Network
from networks.core.node import Array

WARMING_SWEEPS = 5
WIDEST_LIKELIHOOD = 50
"""As a logarithm. Likelihoods that pull against each other grow without end, so they start afresh past this."""


@dataclass(frozen=True)
class Softening:
    stated: Constraint
    softened: Constraint | None
    """None if the network rules out every row that it states, so that nothing is left of it."""


@dataclass(frozen=True)
class Compromise:
    source: Network
    constraints: Sequence[Constraint]
    """To accept the compromise, fit these in place of the stated ones. They can be met exactly."""
    softenings: Sequence[Softening]

    def as_json(self) -> dict[str, Any]:
        return {
            "constraints": write_constraints(self.source, self.constraints),
            "softened": [_side_by_side(softening) for softening in self.softenings],
            "dropped": [softening.stated.name for softening in self.softenings if softening.softened is None],
        }


@one_thread
def compromise(source: Network, constraints: Iterable[Constraint], progress: Progress | None = None) -> Compromise:
    """Soften the constraints that conflict until all can be met. The others stay as they are stated."""
    stated = list(constraints)
    start, indexed = prepared(source.source, stated)
    exact = [constraint for constraint in indexed if not constraint.original.is_study]
    trimmed = _without_impossible_cases(start, [constraint for constraint in indexed if constraint not in exact])
    softened: dict[str, Constraint | None] = {}
    only_rounding = True
    while True:
        changed = trimmed | softened
        offered = [new for old in stated if (new := changed.get(old.name, old))]
        try:
            check(source, offered, progress)
        except Conflict as conflict:
            if len(softened) == len(exact):
                raise
            only_rounding &= conflict.detail["kind"] == "rounding"
            names = {*softened, *conflict.constraints} & {constraint.name for constraint in exact}
            soft = [constraint for constraint in exact if constraint.name in names or len(names) == len(softened)]
            softened = _soften(start, soft, only_rounding, Tracker(progress))
        else:
            changes = [Softening(old, changed[old.name]) for old in stated if old.name in changed]
            return Compromise(source.source, offered, changes)


def _without_impossible_cases(network: Network, studies: Sequence[IndexedConstraint]) -> dict[str, Constraint | None]:
    """Those of the studies that have cases which the network rules out, without these."""
    trimmed = {}
    for indexed, marginal in zip(studies, measure(network, studies), strict=True):
        study, is_possible = indexed.original, indexed.table(marginal) > 0
        if study.counts[~is_possible].any():
            left = study.softened(study.table).with_counts(study.counts * is_possible)
            trimmed[study.name] = left if left.counts.any() else None
    return trimmed


def _soften(
    network: Network, constraints: Sequence[IndexedConstraint], warm: bool, tracker: Tracker
) -> dict[str, Constraint | None]:
    """Run the smoothing sweeps, and return each constraint's softened form by name.

    With `warm`, a few plain sweeps come first. That keeps the source's own numbers out of a compromise between tables
    that all but agree.
    """
    projection = Projection(constraints, product_of(network, [constraint.scope for constraint in constraints]))
    projection.constraints = list(map(_possible, constraints, projection.marginals()))
    for sweep in range(SMOOTH_SWEEPS):
        if np.ptp(projection.logs[np.isfinite(projection.logs)]) > WIDEST_LIKELIHOOD:
            projection.weigh_all(np.zeros_like(projection.logs))
        smooth = not warm or sweep >= WARMING_SWEEPS
        tracker.record("Softening", residual := projection.sweep(smooth))
        if residual <= TOLERANCE:
            break
    return {t.name: _read_off(t, marginal) for t, marginal in zip(constraints, projection.marginals(), strict=True)}


def _possible(constraint: IndexedConstraint, prior: Array) -> IndexedConstraint:
    """The constraint without the cells that the network rules out, which smoothing would take long to wear away."""
    masses = constraint.masses(prior)
    possible = np.where(masses > 0, constraint.wanted, 0)
    return replace(constraint, wanted=normalised(np.where(possible.any(axis=1, keepdims=True), possible, masses)))


def _read_off(constraint: IndexedConstraint, marginal: Array) -> Constraint | None:
    """The constraint with this marginal's numbers. An impossible row is left free, and None means that all are."""
    stated, masses = constraint.original, constraint.masses(marginal)
    possible = masses.any(axis=1)
    if not possible.any():
        return None
    rows = np.full(stated.rows.shape, np.nan)
    rows[constraint.stated_rows[possible]] = normalised(masses[possible])
    return stated.softened(rows.reshape(stated.table.shape))


def _side_by_side(softening: Softening) -> dict[str, Any]:
    stated = softening.stated
    softened = softening.softened.table if softening.softened else np.full(stated.table.shape, np.nan)
    return {
        "name": stated.name,
        "dropped": softening.softened is None,
        "freed_cells": int(np.count_nonzero(np.isnan(softened) & ~np.isnan(stated.table))),
        "largest_change": float(np.nan_to_num(abs(softened - stated.table)).max()),
        "cells": cells(stated, stated=stated.table, softened=softened),
    }
