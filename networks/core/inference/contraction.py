"""The sum of a product of factors, and its derivatives, computed along a tree.

Each place in the tree has two arrays over the same variables: *inside*, the product of the factors below it,
and *outside*, the product of all the others, each summed over the remaining variables. Their product is the
marginal there. Both are computed when first needed and kept until a factor that they include is replaced.

An array that drifts far from 1 is rescaled by a power of two, which loses no digit.
"""

from collections.abc import Sequence
from copy import copy
from math import frexp, log
from typing import Self

import numpy as np

from networks.core.inference.tree import Tree, check_room
from networks.core.node import Array


class Contraction:
    """Not to be shared between threads: give each a `copy`.

    A factor may have a leading batch axis. Every result then has it too, as if each member were contracted alone.
    """

    def __init__(self, tree: Tree, factors: Sequence[Array]) -> None:
        self.tree = tree
        self.factors = list(factors)
        self._batched = {i for i, factor in enumerate(factors) if self._has_batch(i, factor)}
        self._inside: dict[int, Array] = {}
        self._outside: dict[int, Array] = {}
        self._exponents = [0] * (tree.root + 1)

    def copy(self) -> Self:
        """Shares the arrays computed so far, which are never written to."""
        twin = copy(self)
        vars(twin).update({name: value.copy() for name, value in vars(self).items() if name != "tree"})
        return twin

    def replace(self, i: int, factor: Array) -> None:
        self._batched.discard(i)
        if self._has_batch(i, factor):
            self._batched.add(i)
        self.factors[i] = factor
        path = [i, *self._path(i)]
        for place in path:
            self._inside.pop(place, None)
        self._outside = {place: self._outside[place] for place in path if place in self._outside}

    def log_total(self) -> Array:
        """The natural logarithm of the sum, which is -inf where that is zero."""
        total = self.inside(self.tree.root).ravel()
        with np.errstate(divide="ignore"):
            return self._unbatched(np.log(total) + sum(self._exponents) * log(2))

    def gradient(self, i: int) -> Array:
        """The derivative of `log_total` by factor i: the product of the others over the total. Zero if that is."""
        inside, outside = self.inside(i), self.outside(i)
        total = (inside * outside).sum(axis=(1, 2, 3), keepdims=True)
        layout, shape, private = self.tree.layouts[i], self.tree.shapes[i], self.tree.private[i]
        gradient = (outside / np.where(total, total, np.inf)).reshape(layout.used_axes).transpose(layout.backward)
        if self._exponents[i]:
            gradient = np.ldexp(gradient, -self._exponents[i])
        if private:
            gradient = gradient.reshape(-1, *[1 if axis in private else n for axis, n in enumerate(shape, -len(shape))])
            gradient = np.broadcast_to(gradient, (len(gradient), *shape))
        return self._unbatched(gradient.reshape(-1, *shape))

    def marginal(self, i: int) -> Array:
        """The normalised product, summed to the variables of factor i. Zero if the total is."""
        return self.factors[i] * self.gradient(i)

    def inside(self, place: int) -> Array:
        """Up to a scale, and in the place's layout."""
        inside, operands, layouts = self._inside, self.tree.operands, self.tree.layouts
        missing = [] if place in inside else [place]
        for step in missing:
            missing += [operand for operand in operands.get(step, ()) if operand not in inside]
        for step in reversed(missing):
            if step in operands:
                a, b = operands[step]
                array = inside[a] @ inside[b]
            else:
                private = self.tree.private[step]
                array = self.factors[step].sum(axis=private) if private else self.factors[step]
            _, _, axes, forward, used, _, _ = layouts[step]
            inside[step], self._exponents[step] = _rescaled(array.reshape(axes).transpose(forward).reshape(used))
        return inside[place]

    def outside(self, place: int) -> Array:
        """Up to a scale, and in the place's layout."""
        outside, tree = self._outside, self.tree
        outside[tree.root] = _ONE
        missing = []
        step = place
        while step not in outside:
            missing.append(step)
            step = tree.above[step]
        for operand in reversed(missing):
            a, b = tree.operands[step]
            _, made, _, _, _, axes, backward = tree.layouts[step]
            array = outside[step].reshape(axes).transpose(backward).reshape(made)
            array = array @ self.inside(b).mT if operand == a else self.inside(a).mT @ array
            outside[operand], _ = _rescaled(array)
            step = operand
        return outside[place]

    def _path(self, place: int) -> list[int]:
        path, above, root = [], self.tree.above, self.tree.root
        while place != root:
            place = above[place]
            path.append(place)
        return path

    def _has_batch(self, i: int, factor: Array) -> bool:
        if factor.ndim == len(self.tree.shapes[i]):
            return False
        check_room(len(factor) * self.tree.entries)
        return True

    def _unbatched(self, array: Array) -> Array:
        return array if self._batched else array[0]


_ONE = np.ones((1, 1, 1, 1))


def _rescaled(array: Array) -> tuple[Array, int]:
    if 1e-40 < np.vdot(array, array) < 1e40:
        return array, 0
    exponent = frexp(abs(array).max())[1]
    return np.ldexp(array, -exponent), exponent
