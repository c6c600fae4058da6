"""Noisy-MAX: each parent, and a leak, independently pushes the node to some grade, and the highest wins.

The node's outcomes run from the highest grade to the lowest, so the last one is "absent".
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Distribution = tuple[float, ...]


@dataclass(frozen=True)
class NoisyMax:
    """The parameters of a noisy-MAX table."""

    tag = "noisy_max"

    strengths: tuple[tuple[int, ...], ...]
    """For each parent, its outcomes' indices from the strongest to the one that is "off"."""
    effects: tuple[tuple[Distribution, ...], ...]
    """For each parent and each of its outcomes, in the parent's own order, the grade that it alone causes."""
    leak: Distribution

    @property
    def shape(self) -> tuple[int, ...]:
        return (*map(len, self.effects), len(self.leak))

    def table(self) -> NDArray[np.float64]:
        at_most = np.cumsum(self.leak[::-1])
        for effect in self.effects:
            at_most = at_most[..., None, :] * np.cumsum(np.array(effect)[:, ::-1], axis=1)
        return np.diff(at_most, prepend=0.0)[..., ::-1].copy()

    def with_parents_in(self, order: Sequence[int]) -> "NoisyMax":
        return NoisyMax(tuple(self.strengths[i] for i in order), tuple(self.effects[i] for i in order), self.leak)

    def with_parent_outcomes(self, axis: int, indices: Sequence[int]) -> "NoisyMax":
        strengths, effects = list(self.strengths), list(self.effects)
        strengths[axis] = tuple(indices.index(i) for i in strengths[axis] if i in indices)
        effects[axis] = tuple(effects[axis][i] for i in indices)
        return NoisyMax(tuple(strengths), tuple(effects), self.leak)
