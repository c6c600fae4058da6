"""Bucket elimination: sums a product of arrays one variable at a time, with hardly any planning.

Each variable has a *bucket*: the product of the arrays that hold it when its turn comes. The bucket's sum over the
variable is a *message* to a later bucket. Going back, each bucket is scaled to agree with the one that took its
message, which makes it the joint distribution of its variables.

Every array has a last axis for a batch, which may have length 1.
"""

from collections.abc import Iterable, Sequence
from math import inf, prod

import numpy as np
from numpy.typing import NDArray

from networks.core.inference.logarithms import TINY
from networks.core.inference.ordering import elimination_order
from networks.core.node import Array

Variables = list[int]

_FIRST_AXIS = [(slice(None), *[None] * others) for others in range(64)]
"""Indices that put so many axes of length 1 after a vector's own."""


class Buckets:
    """For arrays over `scopes`. `entries` is the size of all buckets for one member of a batch.

    Planning stops as soon as that passes `most_entries`. It is then infinite, and nothing can be computed.
    """

    def __init__(self, scopes: Sequence[Variables], sizes: Sequence[int], most_entries: int) -> None:
        self._scopes, self._sizes = scopes, sizes
        self.entries: float = 0
        size, neighbours = sizes.__getitem__, {}
        for v, around in elimination_order(scopes, sizes):
            neighbours[v] = around
            self.entries += prod(map(size, around), start=size(v))
            if self.entries > most_entries:
                self.entries = inf
                return
        self._rank = {v: i for i, v in enumerate(neighbours)}.__getitem__
        self._held = {v: [v, *sorted(around, key=self._rank)] for v, around in neighbours.items()}
        """The variables of each bucket, in the order of elimination, so that its own is the first."""

    def savings(self) -> list[float]:
        """For each variable, how many entries fewer the buckets would have if it were sliced out."""
        found = [0.0] * len(self._sizes)
        for variables in self._held.values():
            entries = prod(map(self._sizes.__getitem__, variables))
            for v in variables:
                found[v] += entries - entries / self._sizes[v]
        return found

    def collect(
        self,
        arrays: Iterable[NDArray],
        multiply: np.ufunc = np.multiply,
        add: np.ufunc = np.add,
        likelihoods: Sequence[Array] = (),
    ) -> list:
        """Fills the buckets. Returns the sum for each group of connected variables, whose product is the whole sum.

        `likelihoods` has one more factor for each variable, if any, and those have no batch axis.
        """
        sizes, rank, totals = self._sizes, self._rank, []
        waiting: dict[int, list[tuple[NDArray, Variables]]] = {v: [] for v in self._held}
        for array, scope in zip(arrays, self._scopes, strict=True):
            if not scope:
                totals.append(array)
                continue
            if (ordered := sorted(scope, key=rank)) != scope:
                array = array.transpose(*map(scope.index, ordered), -1)
            waiting[ordered[0]].append((array, ordered))
        self._buckets: dict[int, NDArray] = {}
        self._messages: dict[int, NDArray] = {}
        for v, variables in self._held.items():
            bucket = likelihoods[v][_FIRST_AXIS[len(variables)]] if likelihoods else None
            for array, scope in waiting.pop(v):
                if len(scope) < len(variables):
                    array = array.reshape(*[sizes[other] if other in scope else 1 for other in variables], -1)
                bucket = array if bucket is None else multiply(bucket, array, order="C")
            assert bucket is not None
            self._buckets[v] = bucket
            self._messages[v] = message = add.reduce(bucket, 0)
            if len(variables) > 1:
                waiting[variables[1]].append((message, variables[1:]))
            else:
                totals.append(message)
        return totals

    def distribute(self, only: int | None = None) -> None:
        """Turns the buckets into distributions: all of them, or those on the way to the variable `only`."""
        buckets, held = self._buckets, self._held
        wanted = list(held) if only is None else [only]
        for v in () if only is None else wanted:
            wanted += held[v][1:2]
        for v in reversed(wanted):
            joint: Array | float = 1
            if rest := held[v][1:]:
                others = tuple([axis for axis, other in enumerate(held[rest[0]]) if other not in rest])
                joint = np.add.reduce(buckets[rest[0]], others) if others else buckets[rest[0]]
            buckets[v] = buckets[v] * (joint / np.maximum(self._messages[v], TINY))

    def marginal(self, v: int) -> Array:
        """The distribution of one variable, after `distribute`."""
        bucket = self._buckets[v]
        return np.add.reduce(bucket.reshape(len(bucket), -1, bucket.shape[-1]), 1) if bucket.ndim > 2 else bucket

    def joint(self, scope: Variables) -> Array:
        """The distribution over the scope of one of the arrays, after `distribute`."""
        if not scope:
            return np.ones(1)
        held = self._held[first := min(scope, key=self._rank)]
        summed = self._buckets[first].sum(tuple([axis for axis, v in enumerate(held) if v not in scope]))
        return summed.transpose(*map(sorted(scope, key=self._rank).index, scope), -1)
