"""Covariance kernels: guesses at which rows of a table resemble each other.

Every kernel is level + exp(-Σ rate * gap) + noise, summed over the *features* of two rows: each parent's position,
the mean, greatest and least of those positions, and the rows' references. A gap is measured in one of three ways.
With small rates the parents' effects add up, and with large ones they interact. A rate on the mean alone gives
"at least k" and equal weights, and on the greatest or the least it gives "any", "all", "worst" and "best".
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from elicitation.core.open_tables import Mask
from elicitation.core.questions.estimating.grid import Grid
from networks.core.node import Array, Indices

SQUARED, ABSOLUTE, UNEQUAL = range(3)
"""The ways to measure a gap. They suit an effect that is linear, one that is in order, and one that has no order."""
MEAN, GREATEST, LEAST, REFERENCES = range(-4, 0)
"""The features that follow the parents' positions."""
SAMPLE = 47
"""How many rows set a kernel's scale. A prime does not fall into step with the parents' outcomes."""


class Kernel(NamedTuple):
    prior: float
    rate: float | Array = 0
    """For each parent."""
    gap: int = ABSOLUTE
    feature: tuple[int, int, float] = (ABSOLUTE, MEAN, 0)
    """The gap, the index and the rate of one further feature."""
    noise: float = 1e-4
    level: float = 3
    """The variance of what all rows have in common."""
    constant: Mask | bool = False
    """Rows that equal each other, and say nothing about the rest."""


def _guesses(grid: Grid) -> Iterator[Kernel]:
    positions = grid.positions
    parents = positions.shape[1]
    gaps = [SQUARED, ABSOLUTE, UNEQUAL] if ((positions > 0) & (positions < 1)).any() else [ABSOLUTE]
    yield Kernel(0.3, noise=1)  # no parent matters
    if grid.has_references:
        yield Kernel(2, noise=1, level=0)  # the baseline is right as it is
        yield Kernel(1, feature=(SQUARED, REFERENCES, 0.3), noise=0.003)
        yield Kernel(3, feature=(ABSOLUTE, REFERENCES, 2))
        yield Kernel(2, 0.1, feature=(ABSOLUTE, REFERENCES, 1))
        yield Kernel(0.7, feature=(UNEQUAL, REFERENCES, 1))  # rows that were alike are still alike
        gaps = [ABSOLUTE]
    for gap in gaps if parents else ():
        for rate, noise in (0.002, 1e-4), (0.02, 0.03), (0.25, 0.003), (1, 0.01):
            yield Kernel(1 / len(gaps), rate, gap, noise=noise)
    if parents < 2:
        return
    for parent in range(parents):
        for end in 0, 1:  # one outcome of a parent settles the row
            yield Kernel(0.6 / parents, 0.3, constant=positions[:, parent] == end)
    if not grid.has_references:
        for parent in range(parents):  # one parent matters most
            yield Kernel(1 / parents, np.where(np.arange(parents) == parent, 1.5, 0.1))
        yield Kernel(1, 0.03, feature=(SQUARED, MEAN, 2), noise=0.003)
        for feature in MEAN, GREATEST, LEAST:
            yield Kernel(1, feature=(ABSOLUTE, feature, 1))


class Kernels:
    """All the kernels for one grid, which are evaluated together."""

    def __init__(self, grid: Grid) -> None:
        guesses, positions = list(_guesses(grid)), grid.positions
        rows, parents = positions.shape
        summaries = positions.sum(1) / max(parents, 1), positions.max(1, initial=0), positions.min(1, initial=1)
        self.features = np.vstack([positions.T, *summaries])
        roots = np.sqrt(abs(grid.references.reshape(rows, -1)))
        self.references = roots / np.sqrt(2 * roots.var(axis=0).sum() + 1e-9)

        self.rates = np.zeros((len(guesses), 3, parents + 4))
        ordered = list(grid.ordered_parents)
        for rates, guess in zip(self.rates, guesses, strict=True):
            rates[guess.gap, :parents] = guess.rate
            rates[guess.feature[:2]] = guess.feature[2]
            rates[ABSOLUTE, ordered] += rates[UNEQUAL, ordered]
            rates[UNEQUAL, ordered] = 0
        self.prior, self.noise, self.level = np.array([(g.prior, g.noise, g.level) for g in guesses]).T
        self.constant = np.array([np.broadcast_to(guess.constant, rows) for guess in guesses])

        # Each kernel is scaled so that two rows typically differ by one unit, however small its rates are.
        self.all = np.arange(len(guesses))
        sample = np.linspace(0, rows - 1, min(rows, SAMPLE)).astype(int)
        typical = 1 - self._correlation(self.all, sample, sample).mean(axis=(1, 2))
        self.scale = (typical > 1e-9) / np.maximum(typical, 1e-4)
        self.variance = self.level + self.scale + self.noise

    def covariance(self, which: Indices, a: Indices, b: Indices) -> Array:
        """(kernels, rows a, rows b), without the noise."""
        return self._correlation(which, a, b) * self.scale[which, None, None] + self.level[which, None, None]

    def _correlation(self, which: Indices, a: Indices, b: Indices) -> Array:
        apart = abs(self.features[:, a, None] - self.features[:, None, b])
        apart = np.concatenate([apart, cdist(self.references[a], self.references[b])[None]])
        gaps = np.concatenate([apart**2, apart, apart > 1e-6]).reshape(3 * len(apart), -1)
        found = np.exp(-self.rates[which].reshape(len(which), -1) @ gaps).reshape(len(which), len(a), len(b))
        in_a, in_b = self.constant[which][:, a, None], self.constant[which][:, None, b]
        return np.where(in_a | in_b, in_a & in_b, found)
