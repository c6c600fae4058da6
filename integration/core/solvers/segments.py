"""Sum over many small arrays that are laid end to end in one, with a single call to numpy."""

from collections.abc import Iterable
from itertools import accumulate, pairwise, starmap

import numpy as np
from numpy.typing import ArrayLike
from propcache import cached_property

from networks.core.indexed_constraint import totals
from networks.core.inference.flat import starts_of
from networks.core.node import Array, Indices


def slices_of(lengths: Iterable[int]) -> list[slice]:
    """Consecutive slices with these lengths."""
    return list(starmap(slice, pairwise(accumulate(lengths, initial=0))))


class Segments:
    """Consecutive parts of the first axis, with these lengths."""

    def __init__(self, lengths: ArrayLike) -> None:
        self.lengths = np.asarray(lengths)

    @cached_property
    def starts(self) -> Indices:
        return starts_of(self.lengths)

    @cached_property
    def slices(self) -> list[slice]:
        return slices_of(self.lengths.tolist())

    @cached_property
    def of(self) -> Indices:
        """The number of each element's segment."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def sums(self, array: Array) -> Array:
        """Each element replaced by the sum of its segment."""
        return (totals(self.of, array) if array.ndim == 1 else self._members @ array).take(self.of, axis=0)

    @cached_property
    def _members(self) -> Array:
        """A row for each segment, which marks its elements. `reduceat` is ten times slower on a matrix."""
        return np.eye(len(self.lengths)).repeat(self.lengths, axis=1)
