"""A contraction in logarithms, for rare evidence. It is slower than `Contraction`, and nothing in it can underflow.

Rescaling saves an array as a whole, but not an entry 1e308 times smaller than its neighbour, which other findings
may yet favour. Such an entry matters only if the total is about as small, so the total tells when this is needed.
"""

from collections.abc import Sequence
from math import fsum, inf, log

import numpy as np
from propcache import cached_property

from networks.core.inference.contraction import Contraction, turned
from networks.core.inference.tree import Tree
from networks.core.node import Array

SMALLEST = 1e-200
"""A total of at most this is rare."""
RARE = log(SMALLEST)
TINY = np.finfo(float).smallest_normal
"""Stands in for a divisor of zero, where the dividend is zero too."""


class LogContraction:
    """Reads like a `Contraction` without a batch axis. Each array is shifted so that its largest entry is zero.

    It takes up to twice the memory.
    """

    def __init__(self, tree: Tree, factors: Sequence[Array]) -> None:
        self.tree = tree
        self._downwards = [tree.root]
        for place in self._downwards:
            self._downwards += tree.operands.get(place, ())
        self._inside: dict[int, Array] = {}
        self._shifts = []
        for place in reversed(self._downwards):
            if place in tree.operands:
                array = _product(*(self._inside[operand] for operand in tree.operands[place]))
            else:
                with np.errstate(divide="ignore"):
                    array = np.log(factors[place]) if place < len(factors) else np.zeros(tree.shapes[place])
            self._shifts.append(float(array.max()))
            self._inside[place] = turned(_shifted(array), tree.up[place])

    def log_total(self) -> float:
        return fsum(self._shifts)

    def marginal(self, i: int) -> Array:
        return turned(self._belief(i), self.tree.down[i])[0]

    def _belief(self, place: int) -> Array:
        belief = np.exp(_shifted(self._inside[place] + self._outside[place]))
        return belief / belief.sum()

    @cached_property
    def _outside(self) -> dict[int, Array]:
        tree, inside = self.tree, self._inside
        outside = {tree.root: np.zeros((1, 1, 1, 1))}
        for step in filter(tree.operands.__contains__, self._downwards):
            a, b = tree.operands[step]
            array = turned(_shifted(outside[step]), tree.down[step])
            outside[a], outside[b] = _product(array, inside[b].mT), _product(inside[a].mT, array)
        return outside


def is_rare(contraction: Contraction) -> bool:
    return bool(contraction.log_total() <= RARE)


def _product(a: Array, b: Array) -> Array:
    """The matrix product, a row at a time, so that no array is larger than the operands and the result."""
    if a.shape[-2] > b.shape[-1]:
        return _product(b.mT, a.mT).mT
    rows = [np.logaddexp.reduce(a[..., i, :, None] + b, axis=-2) for i in range(a.shape[-2])]
    return np.stack(rows, axis=-2)


def _shifted(array: Array) -> Array:
    largest = array.max()
    return array - largest if largest > -inf else array
