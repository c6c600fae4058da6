"""How expectations depend on every entry of a network, all found at once.

A sum over the joint distribution, such as P(target, evidence) or P(evidence), holds each entry at most once in each of
its terms. So it is a line in any one entry, and an expectation given the evidence is a ratio of two lines. One pass
back through the sum gives all their slopes.
"""

from collections.abc import Collection, Sequence

import numpy as np
from propcache import cached_property

from analysis.core.gradients import Gradients, adds_up_to_one, by_circuit, by_tree
from networks.core.inference.evidence import Masks, with_added_nodes
from networks.core.network import Network
from networks.core.node import Array


class Lines:
    """How the expectations of k functions depend on each of n entries. Get one from `lines`.

    When an entry moves by d, the expectations become (totals + d * slopes) / (1 + d * evidence_slopes).
    """

    def __init__(self, gradients: Gradients) -> None:
        self.entries, self.totals, self._gradients = gradients.entries, gradients.totals, gradients

    @cached_property
    def slopes(self) -> Array:
        """(k, n): the slopes of each function's sum with the evidence, over the probability of the evidence."""
        return self.entries.slopes(self._gradients.of_functions)

    @cached_property
    def evidence_slopes(self) -> Array:
        """(n,): the slopes of the probability of the evidence, over that probability."""
        return self.entries.slopes(self._gradients.of_evidence.sum(axis=0))

    def slopes_of(self, weights: Array) -> Array:
        """`weights @ slopes`, with less work."""
        return self.entries.slopes(np.einsum("k,kn->n", weights, self._gradients.of_functions))


def lines(
    network: Network, findings: Masks, scope: Sequence[str], weights: Array, tables: Collection[str] | None = None
) -> Lines:
    """The lines of k functions of the nodes in `scope`, whose values are `weights`, with shape (k, *sizes of scope).

    The network has chance nodes only. The result covers those of `tables`, by default all, that can move an
    expectation. It may leave out the rows that the findings rule out. The expectations are constant in all the rest.
    """
    masks = with_added_nodes(network, findings)
    fixed = {
        name: int(mask.argmax()) for name, mask in masks.items() if np.count_nonzero(mask) == 1 and name not in scope
    }
    needed = network.ancestors([*scope, *masks])
    linked = _linked_tables(network, scope, needed, fixed)
    linked = linked if tables is None else linked.intersection(tables)
    names = [name for name in network.order if name in linked and len(network.nodes[name].outcomes) > 1]
    is_partition = len(scope) == 1 and adds_up_to_one(weights)
    found = by_circuit(network, masks, scope[0], weights, names, needed) if is_partition else None
    return Lines(found or by_tree(network, masks, scope, weights, names, needed, fixed))


def _linked_tables(network: Network, scope: Sequence[str], needed: Collection[str], fixed: Collection[str]) -> set[str]:
    """The tables that are joined to the scope by nodes that are not fixed. The others sum to one, or cancel out."""
    nodes, children = network.nodes, network.children
    tables: set[str] = set()
    pending, seen = list(scope), {*scope, *fixed}
    for name in pending:
        for table in (name, *children[name]):
            if table in needed and table not in tables:
                tables.add(table)
                for other in (table, *nodes[table].parents):
                    if other not in seen:
                        seen.add(other)
                        pending.append(other)
    return tables
