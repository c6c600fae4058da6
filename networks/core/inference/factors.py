"""Selects the tables that a query needs, and cuts them down to the possible outcomes, as factors for a contraction.

Two things are left out, and neither changes a result. A node that is no ancestor of anything asked or found is
barren: its rows sum to one. And an outcome is dropped if a finding rules it out, or if no row that is left gives
it a probability, which in turn removes rows of the node's children.
"""

from collections.abc import Container, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from networks.core.inference.contraction import Contraction
from networks.core.inference.evidence import Masks, with_added_nodes
from networks.core.inference.tree import tree_for
from networks.core.network import Network
from networks.core.node import Array, Node

Scope = tuple[str, ...]
Remaining = dict[str, NDArray[np.intp]]
"""The outcomes that are left, for each node that lost any."""


def family(node: Node) -> Scope:
    """The variables of a node's table: its parents, and then itself."""
    return (*node.parents, node.name)


class Factors:
    """The tables that bear on `scopes`, given the findings and the added nodes. A scope without one gets ones."""

    def __init__(self, network: Network, scopes: Sequence[Scope], findings: Masks) -> None:
        findings = with_added_nodes(network, findings)
        tables, self.remaining = possible_tables(network, network.ancestors(chain(findings, *scopes)), findings)
        self.numbers = {name: i for i, name in enumerate(tables)}
        """Each node's number, both as a factor and as a variable."""
        self.places = {family(network.nodes[name]): i for name, i in self.numbers.items()}
        arrays, sizes = list(tables.values()), {name: table.shape[-1] for name, table in tables.items()}
        for scope in scopes:
            if scope not in self.places:
                self.places[scope] = len(arrays)
                arrays.append(np.broadcast_to(1.0, [sizes[name] for name in scope]))
        self.contraction = Contraction(tree_for(self.places, sizes, plan=network.inference_plan), arrays)

    @property
    def nbytes(self) -> int:
        """About how much memory this takes beyond the network's own tables. Those are read-only, and copies are not."""
        copies = sum(array.nbytes for array in self.contraction.factors if array.flags.writeable)
        return copies + self.contraction.tree.nbytes

    def expanded(self, array: Array, scope: Sequence[str], shape: tuple[int, ...]) -> Array:
        """An array over `scope`, with zeros for the outcomes that were dropped."""
        if array.shape == shape:
            return np.asarray(array, np.float64)
        whole = np.zeros(shape)
        whole[np.ix_(*[self.remaining.get(name, range(n)) for name, n in zip(scope, shape, strict=True)])] = array
        return whole


def possible_tables(network: Network, names: Container[str], findings: Masks) -> tuple[dict[str, Array], Remaining]:
    """The tables of the named nodes, which include their own ancestors, cut down to the possible outcomes."""
    tables: dict[str, Array] = {}
    remaining: Remaining = {}
    for name in filter(names.__contains__, network.order):
        table = (node := network.nodes[name]).table
        for axis, parent in enumerate(node.parents) if remaining else ():
            if parent in remaining:
                table = table.take(remaining[parent], axis)
        if name in findings or np.count_nonzero(table) < table.size:
            rows = table.reshape(-1, table.shape[-1])
            possible = np.ones(len(rows)).dot(rows)
            if name in findings:
                # A finding that cannot hold keeps its zeros, so that the total is zero.
                is_allowed = findings[name] > 0
                possible = possible * is_allowed if possible @ is_allowed else is_allowed
                table = table if findings[name].dtype == bool else table * findings[name]
            if len(left := possible.nonzero()[0]) < len(possible):
                table, remaining[name] = table.take(left, -1), left
        tables[name] = table
    return tables, remaining
