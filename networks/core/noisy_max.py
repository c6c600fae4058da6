"""Noisy-MAX: each parent, and a leak, independently pushes the node to some grade, and the highest wins.

The node's outcomes run from the highest grade to the lowest, so the last one is "absent".
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Distribution = tuple[float, ...]


@dataclass(frozen=True)
class NoisyMax:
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
