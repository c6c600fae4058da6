"""Many small arrays laid end to end in one vector, so that one call to numpy serves them all."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from networks.core.inference.evidence import Masks
from networks.core.node import Array, Indices


class Outcomes:
    """The outcomes of all the nodes. `slices` says where each node's lie."""

    def __init__(self, slices: Mapping[str, slice]) -> None:
        self.slices = slices
        bounds = np.array([0, *[span.stop for span in slices.values()]])
        self.firsts, self.widths, self.count = bounds[:-1], bounds[1:] - bounds[:-1], int(bounds[-1])

    def weights(self, findings: Masks) -> Array:
        """The likelihood of each outcome, which is 1 where nothing is found."""
        weights, slices = np.ones(self.count), self.slices
        for name, mask in findings.items():
            weights[slices[name]] = mask
        return weights

    def totals(self, numbers: NDArray) -> NDArray:
        """For each node, the sum of its outcomes' numbers."""
        return np.add.reduceat(numbers, self.firsts)


def starts_of(lengths: Indices) -> Indices:
    """Where each of some runs starts."""
    return lengths.cumsum() - lengths


def ranks_in(lengths: Indices) -> Indices:
    """Each element's rank in its run."""
    starts = starts_of(lengths).repeat(lengths)
    return np.arange(len(starts)) - starts


def joined(arrays: Iterable[NDArray]) -> NDArray:
    """The arrays flat and end to end. There need not be any."""
    return np.concatenate([_NOTHING, *arrays], axis=None)


_NOTHING = np.empty(0, np.intp)
