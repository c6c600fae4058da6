"""The way out of a conflict: soften the constraints that clash until they can be met. It is offered, never taken.

Before each projection a constraint gives way by a hundredth towards the distribution, as in E-IPFP-SMOOTH but with
added nodes. The softened tables are read off the distribution that this ends with, so they agree exactly.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from integration.core.clash import Clash
from integration.core.fit import check, prepared
from integration.core.product import product_of
from integration.core.progress import Progress, Watch
from integration.core.projection import SMOOTH_SWEEPS, Projection
from integration.core.report import cells
from networks.core.constraint import Constraint
from networks.core.constraint_json import write_constraints
from networks.core.inference import one_thread
from networks.core.network import Network
from networks.core.node import Array
from networks.core.targets import TOLERANCE, Target, normalised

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
        }


@one_thread
def compromise(source: Network, constraints: Iterable[Constraint], progress: Progress | None = None) -> Compromise:
    """Constraints that take part in no conflict stay as they are stated."""
    stated = list(constraints)
    start, targets = prepared(source.source, stated)
    softened: dict[str, Constraint | None] = {}
    only_rounding = True
    while True:
        offered = [new for old in stated if (new := softened.get(old.name, old))]
        try:
            check(source, offered, progress)
        except Clash as clash:
            if len(softened) == len(stated):
                raise
            only_rounding &= clash.detail["kind"] == "rounding"
            names = {*softened, *clash.constraints}
            soft = [target for target in targets if target.name in names or len(names) == len(softened)]
            softened = _soften(start, soft, only_rounding, Watch(progress))
        else:
            changes = [Softening(old, softened[old.name]) for old in stated if old.name in softened]
            return Compromise(source.source, offered, changes)


def _soften(network: Network, targets: Sequence[Target], warm: bool, watch: Watch) -> dict[str, Constraint | None]:
    """A warm start keeps the source's own numbers out of a compromise between tables that all but agree."""
    projection = Projection(targets, product_of(network, [target.scope for target in targets]))
    projection.targets = list(map(_possible, targets, projection.marginals()))
    for sweep in range(SMOOTH_SWEEPS):
        if np.ptp(projection.logs[np.isfinite(projection.logs)]) > WIDEST_LIKELIHOOD:
            projection.weigh_all(np.zeros_like(projection.logs))
        smooth = not warm or sweep >= WARMING_SWEEPS
        watch.record("Softening", residual := projection.sweep(smooth))
        if residual <= TOLERANCE:
            break
    return {t.name: _read_off(t, marginal) for t, marginal in zip(targets, projection.marginals(), strict=True)}


def _possible(target: Target, prior: Array) -> Target:
    """Without the cells that the network rules out, which smoothing would take long to wear away."""
    masses = target.masses(prior)
    kept = np.where(masses > 0, target.wanted, 0)
    return replace(target, wanted=normalised(np.where(kept.any(axis=1, keepdims=True), kept, masses)))


def _read_off(target: Target, marginal: Array) -> Constraint | None:
    """A stated row that is impossible is left free."""
    stated, masses = target.constraint, target.masses(marginal)
    possible = masses.any(axis=1)
    if not possible.any():
        return None
    rows = np.full(stated.rows.shape, np.nan)
    rows[target.stated[possible]] = normalised(masses[possible])
    source = f"{stated.source} (softened)" if stated.source else "Softened"
    return replace(stated, table=rows.reshape(stated.table.shape), source=source)


def _side_by_side(softening: Softening) -> dict[str, Any]:
    stated = softening.stated
    softened = softening.softened.table if softening.softened else np.full(stated.table.shape, np.nan)
    return {
        "name": stated.name,
        "dropped": softening.softened is None,
        "largest_change": float(np.nan_to_num(abs(softened - stated.table)).max()),
        "cells": cells(stated, stated=stated.table, softened=softened),
    }
