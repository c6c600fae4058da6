"""The joint distribution of one scope and its derivatives, for tables that change again and again.

A fit passes over one small tree dozens of times, and most of that time would go into reshaping arrays. Here every
array keeps its memory. The first pass in each direction records its calls to numpy, and later ones only repeat those.

The tree is rooted at the scope, so a pass up gives the joint. A batch then enters only at the root, and goes down as
the last axis of every array. Nothing is rescaled, so the factors should be probabilities.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from operator import setitem
from typing import Any, NamedTuple

import numpy as np

from networks.core.inference.memory import check_entries
from networks.core.inference.tree import Tree
from networks.core.node import Array, Indices

Call = tuple[Callable, Array, Any, Array]


class PassDown(NamedTuple):
    """Computes, for each column of `weights`, the derivatives of `joint @ column` by the `entries`, as a column."""

    weights: Array
    """For the caller to fill in. It starts as zeros."""
    calls: list[Call]
    derivatives: Array

    def run(self) -> Array:
        _run(self.calls)
        return self.derivatives


class Passes:
    """For a tree that is rooted at its first factor, which is the scope. `tables` are the other factors.

    Those at the places `changing` can be replaced, by writing to `entries`. The arrays that it returns are its own,
    and the next pass overwrites them.
    """

    def __init__(self, tree: Tree, tables: Sequence[Array], changing: Sequence[int] = ()) -> None:
        self.tree = tree
        made = dict(enumerate(tables, 1))
        made |= {place: np.ones(tree.shapes[place]) for place in range(len(made) + 1, len(tree.shapes))}
        ends = pairwise(accumulate((made[place].size for place in changing), initial=0))
        self._spans = {place: slice(*end) for place, end in zip(changing, ends, strict=True)}
        numbers = np.concatenate([np.empty(0), *map(made.__getitem__, changing)], axis=None)
        self.positions = self._positions(len(numbers))
        """For the changing tables end to end, where each entry lies among `entries`."""
        self.entries = np.empty(len(numbers))
        """In the order in which the steps use them, so that no pass has to rearrange a table."""
        self.entries[self.positions] = numbers
        made |= {place: self.entries[span] for place, span in self._spans.items()}
        self._varying = set(changing)
        self._inside: dict[int, Array] = {}
        self._up: list[Call] = []
        self._record_up(made)
        self._top = tree.operands[tree.root][1]
        self.joint = self._inside[self._top].ravel()
        """Flat."""

    def pass_up(self) -> None:
        """Brings `joint` up to date with the `entries`."""
        _run(self._up)

    def pass_down(self, batch: int) -> PassDown:
        """A pass with this many columns, which can be run after any pass up."""
        tree, inside, varying, spans = self.tree, self._inside, self._varying, self._spans
        check_entries((batch + 1) * tree.entries)
        derivatives = np.empty((len(self.entries), batch))
        weights = np.zeros((len(self.joint), batch))
        outside: dict[int, Array] = {self._top: weights}
        calls: list[Call] = []

        def record(place: int, first: Array, second: Array, shape: tuple[int, ...]) -> None:
            outside[place] = flat = (
                derivatives[spans[place]] if place in spans else np.empty(inside[place].size * batch)
            )
            calls.append((_multiplier(first), first, second, flat.reshape(shape)))

        if self._top in spans:
            calls.append((setitem, derivatives, ..., weights))
        for place in tree.steps[-2::-1]:
            if (array := outside.get(place)) is None:
                continue
            axes, permutation, _ = tree.up[place]
            if permutation:
                used, array = array, np.empty(array.size)
                turned = array.reshape(*axes, batch).transpose(*permutation, len(axes))
                calls.append((setitem, turned, ..., used.reshape(turned.shape)))
            # The step (K, L, S) @ (K, S, R) has derivatives (K, L, R, batch), which give those of its operands.
            a, b = tree.operands[place]
            *kept, left, summed = inside[a].shape
            if b in varying:
                record(b, inside[a].mT, array.reshape(*kept, left, -1), (*kept, summed, -1))
            if a not in varying:
                continue
            if batch == 1:
                record(a, array.reshape(*kept, left, -1), inside[b].mT, (*kept, left, summed))
            elif left == 1:
                record(a, inside[b], array.reshape(*kept, -1, batch), (*kept, summed, batch))
            else:
                second = array.reshape(*kept, left, -1, batch)
                record(a, inside[b][..., None, :, :], second, (*kept, left, summed, batch))
        return PassDown(weights, calls, derivatives)

    def _positions(self, count: int) -> Indices:
        positions, counting = np.arange(count), np.arange(count)
        for place, span in self._spans.items():
            axes, permutation, _ = self.tree.up[place]
            if permutation:
                turned = positions[span].reshape(axes).transpose(permutation)
                turned[...] = counting[span].reshape(turned.shape)
        return positions

    def _record_up(self, made: dict[int, Array]) -> None:
        inside, varying, calls, operands, up = self._inside, self._varying, self._up, self.tree.operands, self.tree.up
        for place in (*made, *self.tree.steps[:-1]):
            if (array := made.get(place)) is None:
                a, b = operands[place]
                array = (multiply := _multiplier(inside[a]))(inside[a], inside[b])
                if a in varying or b in varying:
                    varying.add(place)
                    calls.append((multiply, inside[a], inside[b], array))
            axes, permutation, shape = up[place]
            if permutation and place not in self._spans:
                turned = array.reshape(axes).transpose(permutation)
                array = turned.copy()
                if place in varying:
                    calls.append((setitem, array, ..., turned))
            inside[place] = array.reshape(shape[1:] if shape[1] > 1 else shape[2:])


def _multiplier(first: Array) -> Callable:
    """The quickest function for a matrix product with this left operand. A stack of one has lost that axis."""
    return np.ndarray.dot if first.ndim == 2 else np.multiply if first.shape[-1] == 1 else np.matmul


def _run(calls: list[Call]) -> None:
    for function, first, second, third in calls:
        function(first, second, third)
