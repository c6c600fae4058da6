"""Many small arrays laid end to end, so that one call to numpy works on them all."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from networks.core.node import Array


class Runs:
    """Consecutive runs along the first axis."""

    def __init__(self, lengths: ArrayLike) -> None:
        self.lengths = np.asarray(lengths)
        self.starts = self.lengths.cumsum() - self.lengths

    @cached_property
    def slices(self) -> list[slice]:
        return list(map(slice, self.starts.tolist(), (self.starts + self.lengths).tolist()))

    def sums(self, array: Array) -> Array:
        """Each element replaced by the sum of its run."""
        return np.add.reduceat(array, self.starts).repeat(self.lengths, axis=0)
