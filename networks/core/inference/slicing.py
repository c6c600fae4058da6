"""Computes every node's marginal where many are observed, by slicing those out of the tables.

Most tables are then left with one node or none. Those are all read with one gather, and multiplied into that node's
likelihood. What the other tables link falls apart into small groups, which `Buckets` sums.
"""

from collections.abc import Mapping
from itertools import compress
from math import inf

import numpy as np
from numpy.typing import NDArray

from networks.core.inference.buckets import Buckets
from networks.core.inference.evidence import Masks
from networks.core.inference.flat import Outcomes, joined, ranks_in, starts_of
from networks.core.inference.logarithms import SMALLEST
from networks.core.network import Network
from networks.core.node import Array, Indices

MOST_COPIED = 5_000
"""A table of more entries is not copied for the gather, and goes into the buckets."""
_OPEN = slice(None)


class Slicing:
    """For a network of chance nodes. Nodes and their tables are numbered in the network's order."""

    def __init__(self, network: Network, slices: Mapping[str, slice]) -> None:
        self._outcomes, self._spans = Outcomes(slices), list(slices.values())
        self._ranks = ranks_in(self._outcomes.widths)
        number = {name: i for i, name in enumerate(slices)}.__getitem__
        self._tables = tables = [node.table for node in network]
        self._families = [(*map(number, node.parents), i) for i, node in enumerate(network)]
        sizes = np.array([table.size for table in tables])
        self._is_copied = sizes <= MOST_COPIED
        self._entries = joined(compress(tables, self._is_copied.tolist()))
        self._table_starts = starts_of(sizes * self._is_copied)
        # The axes of all the tables lie end to end, each with its node and its stride.
        self._axis_nodes = np.array([v for family in self._families for v in family])
        self._strides = np.array([stride for table in tables for stride in table.strides]) // tables[0].itemsize
        self._first_axes = starts_of(counts := np.array(list(map(len, self._families))))
        self._last_axes = self._first_axes + counts - 1
        self.nbytes = self._entries.nbytes + 200 * len(tables)

    def marginals(self, findings: Masks, most_entries: int) -> Array | None:
        """The marginals, end to end. None if that takes more entries, or the findings are impossible or rare."""
        outcomes = self._outcomes
        is_allowed = np.sign(weights := outcomes.weights(findings)).astype(np.intp)
        is_open = outcomes.totals(is_allowed) > 1
        observed = np.where(is_open, 0, outcomes.totals(is_allowed * self._ranks))
        is_open_axis = is_open.take(self._axis_nodes)
        is_gathered = self._is_copied & (np.add.reduceat(is_open_axis, self._first_axes, dtype=np.intp) < 2)
        self._gather(is_gathered.nonzero()[0], is_open_axis, observed, weights)
        index = [_OPEN if free else i for free, i in zip(is_open.tolist(), observed.tolist(), strict=True)]
        if not self._eliminate((~is_gathered).nonzero()[0].tolist(), index, weights, most_entries):
            return None
        totals = outcomes.totals(weights)
        return weights / totals.repeat(outcomes.widths) if totals.min() > SMALLEST else None

    def _gather(self, tables: Indices, is_open_axis: NDArray[np.bool_], observed: Indices, weights: Array) -> None:
        """Multiplies each table into the weights of its one open node, or else of its own."""
        numbers = np.where(is_open_axis, np.arange(len(is_open_axis)), len(is_open_axis))
        axes = np.minimum(np.minimum.reduceat(numbers, self._first_axes), self._last_axes).take(tables)
        steps = observed.take(self._axis_nodes) * self._strides
        steps[axes] = 0
        starts = (self._table_starts + np.add.reduceat(steps, self._first_axes)).take(tables)
        nodes = self._axis_nodes.take(axes)
        ranks = ranks_in(widths := self._outcomes.widths.take(nodes))
        entries = self._entries.take(starts.repeat(widths) + ranks * self._strides.take(axes).repeat(widths))
        np.multiply.at(weights, self._outcomes.firsts.take(nodes).repeat(widths) + ranks, entries)

    def _eliminate(self, tables: list[int], index: list[int | slice], weights: Array, most_entries: int) -> bool:
        """Replaces the weights of the open nodes in these tables by their marginals. Returns whether that worked."""
        numbers: dict[int, int] = {}
        scopes, arrays = [], []
        for i in tables:
            family = self._families[i]
            scopes.append([numbers.setdefault(v, len(numbers)) for v in family if index[v] is _OPEN])
            arrays.append(self._tables[i][*map(index.__getitem__, family), None])
        likelihoods = [weights[self._spans[v]] for v in numbers]
        buckets = Buckets(scopes, list(map(len, likelihoods)), most_entries)
        if buckets.entries == inf:
            return False
        if joined(buckets.collect(arrays, likelihoods=likelihoods)).min(initial=1) <= SMALLEST:
            return False
        buckets.distribute()
        for v, likelihood in enumerate(likelihoods):
            likelihood[:, None] = buckets.marginal(v)
        return True
