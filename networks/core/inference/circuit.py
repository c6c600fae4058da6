"""Sums out the variables that are cheap to eliminate, many at a time, as an arithmetic circuit.

Most steps of variable elimination multiply a few dozen numbers, and their time would go into calling numpy. Here all
their arrays lie end to end in one vector. The steps that wait for no other form a *level*, which is a single list of
"multiply these entries, and add the product to that one". Running the levels backwards shares out the probability of
each sum among its products, which gives the marginals.
"""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from itertools import groupby, pairwise
from math import prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from networks.core.inference.flat import joined, ranks_in
from networks.core.inference.logarithms import TINY
from networks.core.inference.memory import entry_limit
from networks.core.inference.ordering import elimination_order
from networks.core.node import Array, Indices

Variables = Sequence[int]
Shape = tuple[int, ...]
Step = tuple[Variables, list[int], int]
"""Its variables, of which it sums the last ones out, its operands, and how many products go into each sum."""

SMALL = 800
"""A product over more entries is quicker as matrix products."""
LEVEL_READS = 1_000
"""A level takes about as long as multiplying this many numbers, however few it has."""


class Circuit:
    """The cheap part of summing a product of factors over `scopes`.

    Arrays are numbered: the factors, and then the results of the steps. The small ones lie in the vector in that order.
    """

    def __init__(self, scopes: Sequence[Variables], sizes: Sequence[int]) -> None:
        self.scopes, self.sizes, self._size = list(scopes), sizes, sizes.__getitem__
        self.spans: dict[int, slice] = {}
        """Where each small array lies in the vector."""
        self.size = 0
        self._left = set(range(len(scopes)))
        """The arrays that no step has used."""
        self.postponed: list[int] = []
        """The variables that are not cheap, in a good order for summing them out."""
        self.postponed_entries: list[int] = []
        """Those of the product that each would need, which hints at the cost."""
        self._depths = [0] * len(scopes)
        self._deepest = 1
        self._steps: dict[int, Step] = {}
        """By their results."""
        for i, scope in enumerate(scopes):
            if (entries := prod(map(self._size, scope))) <= SMALL:
                self.spans[i] = slice(self.size, self.size + entries)
                self.size += entries
        self._eliminate()
        self._absorb()
        self._lay_out()
        self.trunk = sorted(i for i in self._left if self.scopes[i])
        """The arrays whose product remains to be summed."""
        self.totals = np.array([self.spans[i].start for i in self._left if not self.scopes[i]], np.intp)
        """Where the sums lie of those separate parts of the network that have nothing left."""

    def pass_up(self, inside: Array) -> Array:
        """Fills in the results, in a vector that holds the small factors and zeros. Returns the products."""
        products = np.ones(len(self._results))
        for operands, their_products, results, span, _ in self._levels:
            np.multiply.at(products, their_products, inside.take(operands))
            np.add.at(inside, results, products[span])
        return products

    def pass_down(self, inside: Array, products: Array, beliefs: Array) -> None:
        """Fills in the probability of each entry, in a vector that holds those of the trunk and the totals."""
        shares = products / np.maximum(inside.take(self._results), TINY)
        for operands, their_products, results, span, _ in reversed(self._levels):
            shares[span] *= beliefs.take(results)
            np.add.at(beliefs, operands, shares.take(their_products))

    def pass_derivatives(self, inside: Array, derivatives: Array) -> None:
        """Fills in the derivative by each entry, in a vector that holds those by the trunk and the totals.

        Unlike a probability over its entry, this is also right where the entry is zero.
        """
        factors, products = inside.take(self._operands), np.ones(len(self._results))
        factors += (is_zero := (factors == 0).astype(float))
        np.multiply.at(products, self._products, factors)
        zeros = np.bincount(self._products, is_zero, len(products))
        # An entry has a derivative only in the products whose other factors are not zero.
        scales = (zeros.take(self._products) == is_zero) / factors
        for operands, their_products, results, span, reads in reversed(self._levels):
            products[span] *= derivatives.take(results)
            np.add.at(derivatives, operands, products.take(their_products) * scales[reads])

    def only(self, is_kept: NDArray[np.bool_]) -> Self:
        """The circuit with only some of its products. The others must be zero, and then it gives no derivatives."""
        kept, is_read = copy(self), is_kept.take(self._products)
        ranks, read_ranks = (np.append(0, each.cumsum()) for each in (is_kept, is_read))
        kept._results, kept._operands = self._results[is_kept], self._operands[is_read]
        kept._products = ranks.take(self._products[is_read])
        kept._set_levels([(int(ranks[products]), int(read_ranks[reads])) for products, reads in self._ends])
        return kept

    def _eliminate(self) -> None:
        holders: list[list[int]] = [[] for _ in self.sizes]
        for i, scope in enumerate(self.scopes):
            for v in scope:
                holders[v].append(i)
        waiting: set[int] = set()  # for a variable that is not cheap
        for v, neighbours in elimination_order(self.scopes, self.sizes):
            sums = prod(map(self._size, neighbours))
            if (entries := sums * self.sizes[v]) > SMALL or v in waiting:
                waiting |= neighbours
                self.postponed.append(v)
                self.postponed_entries.append(entries)
                if entries > entry_limit():
                    self.postponed.clear()
                    return
                continue
            operands = list(filter(self._left.__contains__, holders[v]))
            result = self._add_step(list(neighbours), sums, ([*neighbours, v], operands, self.sizes[v]))
            for other in neighbours:
                holders[other].append(result)

    def _absorb(self) -> None:
        """Multiplies each small array that is left into another that has all its variables."""
        groups: dict[int, list[int]] = {}
        hosts: dict[int, list[tuple[int, set[int]]]] = defaultdict(list)
        for i in sorted(self._left & self.spans.keys(), key=lambda i: (-len(self.scopes[i]), i)):
            if scope := self.scopes[i]:
                its = set(scope)
                for host, theirs in hosts[scope[0]]:
                    if its <= theirs:
                        groups[host].append(i)
                        break
                else:
                    groups[i] = [i]
                    for v in scope:
                        hosts[v].append((i, its))
        for host, operands in groups.items():
            if len(operands) > 1:
                scope = self.scopes[host]
                self._add_step(scope, prod(map(self._size, scope)), (scope, operands, 1))

    def _add_step(self, kept: Variables, sums: int, step: Step) -> int:
        """Returns the number of the step's result, which has `sums` entries over the variables that are `kept`."""
        result, depth = len(self.scopes), 1 + max(map(self._depths.__getitem__, operands := step[1]))
        self._left.difference_update(operands)
        self._left.add(result)
        if depth > self._deepest:
            if merged := self._merged(step, sums):
                step, depth = merged, self._deepest
            self._deepest = depth
        self.scopes.append(kept)
        self._depths.append(depth)
        self.spans[result] = slice(self.size, self.size + sums)
        self.size += sums
        self._steps[result] = step
        return result

    def _merged(self, step: Step, sums: int) -> Step | None:
        """A step that would need a new level, as one with those of the last level that it waits for, if that pays."""
        variables, its_operands, terms = step
        awaited, operands = [], []
        for i in its_operands:
            if self._depths[i] < self._deepest:
                operands.append(i)
                continue
            theirs, their_operands, their_terms = self._steps[i]
            awaited.append(i)
            variables = [*variables, *theirs[len(self.scopes[i]) :]]
            operands += their_operands
            terms *= their_terms
        if sums * terms * len(operands) > LEVEL_READS:
            return None
        for i in awaited:
            del self._steps[i]
        return variables, operands, terms

    def _lay_out(self) -> None:
        """Lists the position of each product's result, and for each operand its position and its product."""
        size, scopes, spans, offsets = self._size, self.scopes, self.spans, _Offsets()
        results, operands, operand_starts, shifts, ends = [], [], [], [], [(0, 0)]
        products, reads, depth = 0, 0, self._depths.__getitem__
        for _, level in groupby(sorted(self._steps, key=depth), depth):
            for result in level:
                variables, its_operands, terms = self._steps[result]
                shape, axis = tuple(map(size, variables)), variables.index
                for i in its_operands:
                    operands.append(found := offsets[shape, tuple(map(axis, scopes[i]))])
                    operand_starts.append(spans[i].start)
                    shifts.append(products - reads)
                    reads += len(found)
                results.append((spans[result].start, len(found) // terms, terms))
                products += len(found)
            ends.append((products, reads))
        starts, sums, their_terms = np.array(results, np.intp).reshape(-1, 3).T
        self._results = (starts.repeat(sums) + ranks_in(sums)).repeat(their_terms.repeat(sums))
        lengths = np.array(list(map(len, operands)), np.intp)
        self._operands = joined(operands) + np.array(operand_starts, np.intp).repeat(lengths)
        self._products = np.arange(reads) + np.array(shifts, np.intp).repeat(lengths)
        self._set_levels(ends)
        self.reads = reads
        """How many numbers one pass multiplies."""
        self.nbytes = 2 * self._operands.nbytes + self._results.nbytes + 300 * len(self.scopes)
        del self._steps

    def _set_levels(self, ends: list[tuple[int, int]]) -> None:
        """`ends` has how many products and operands come before each level, and then how many there are in all."""
        self._ends = ends
        self._levels = [
            (self._operands[a:b], self._products[a:b], self._results[i:j], slice(i, j), slice(a, b))
            for (i, a), (j, b) in pairwise(ends)
        ]


class _Offsets(dict[tuple[Shape, Shape], Indices]):
    """For each cell of a shape, its position in an array over some of the axes. Most steps are like an earlier one."""

    def __init__(self) -> None:
        self._counting = np.arange(SMALL)

    def __missing__(self, key: tuple[Shape, Shape]) -> Indices:
        shape, axes = key
        strides, stride = [0] * len(shape), self._counting.itemsize
        for axis in reversed(axes):
            strides[axis], stride = stride, stride * shape[axis]
        found = self[key] = np.ndarray(shape, np.intp, self._counting, 0, strides).ravel()
        return found
