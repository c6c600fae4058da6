"""The step that every method is made of: multiply the distribution by R/Q, so that it meets one constraint.

Each row is scaled within itself, so a step for R(Y given Z) leaves Q(Z) alone. The ratios multiply *into* the
constraint's likelihood: replacing the likelihood by the latest ratio would undo the steps before it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from integration.core.product import Product
from integration.core.runs import Runs
from networks.core.node import Array
from networks.core.targets import TINY, Target, normalised

SMOOTHING = 0.99
SMOOTH_SWEEPS = 3_000


class Projection:
    """Vectors run over the cells of all the targets, end to end."""

    def __init__(self, targets: Sequence[Target], product: Product) -> None:
        self.targets = list(targets)
        self.product = product
        self.parts = Runs([target.wanted.size for target in targets]).slices
        self.logs = np.zeros(self.parts[-1].stop)
        """The logarithms of the likelihoods, -inf where a constraint rules a cell out."""

    @property
    def wanted(self) -> Array:
        return np.concatenate([target.wanted.ravel() for target in self.targets])

    def _project(self, i: int, smooth: bool = False) -> Array:
        """Meet target i, and return by how much each cell missed it. Smoothing first moves the target."""
        target = self.targets[i]
        current = target.shares(self.product.marginal(i))
        if smooth:
            softened = normalised(SMOOTHING * target.wanted + (1 - SMOOTHING) * current)
            target = self.targets[i] = replace(target, wanted=softened)
        # 0/0 is 0. Nothing can be done about R/0, so that cell is left as it is.
        ratios = np.divide(target.wanted, current, out=np.sign(target.wanted), where=current > TINY).ravel()
        logs = self.logs[self.parts[i]]
        logs += np.log(ratios)
        self.product.weigh(i, target.spread(logs), target.spread(ratios, elsewhere=1))
        return current - target.wanted

    @np.errstate(divide="ignore")
    def sweep(self, smooth: bool = False) -> float:
        """Meet each target in turn, and return the furthest that one was."""
        return abs(np.concatenate([self._project(i, smooth) for i in range(len(self.targets))], axis=None)).max()

    def weigh(self, i: int, logs: Array | float) -> None:
        self.logs[self.parts[i]] = logs
        self.product.weigh(i, self.targets[i].spread(self.logs[self.parts[i]]))

    def weigh_all(self, logs: Array) -> None:
        for i, part in enumerate(self.parts):
            self.weigh(i, logs[part])

    def marginals(self) -> list[Array]:
        return [self.product.marginal(i) for i in range(len(self.targets))]

    def masses(self) -> list[Array]:
        return list(map(Target.masses, self.targets, self.marginals()))

    def residuals(self) -> list[float]:
        return list(map(Target.residual, self.targets, self.marginals()))

    def likelihoods(self) -> list[Array]:
        """For each target, the logarithm of its likelihood for each combination of outcomes."""
        return [target.spread(self.logs[part]) for target, part in zip(self.targets, self.parts, strict=True)]
