"""What a change of one table really leads to: it is made in the source, and the constraints are fitted again.

No formula gives the result of a fit, so an analysis has to try each change. `shortlist` bounds how many it tries.
"""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from analysis.core.entries import Entries, highest
from integration.core.fit import refit
from networks.core.network import Network
from networks.core.node import Array, Node

TRIED_FOR_EACH, SPARE = 4, 40
"""This many entries are tried for each result that is wanted, and this many more, since an estimate chooses them."""


def after_change(network: Network, node: Node) -> Network:
    """The network with this node in its source, fitted again. Raises `FailedFit` if that does not succeed."""
    changed = network.source.with_nodes([node])
    return refit(network, changed, network.constraints, network.method) if network.constraints else changed


def refitted_tables(network: Network) -> set[str]:
    """The names of the tables that a fit reads. After a change of any other, the fit comes out the same."""
    if not network.constraints:
        return set()
    source, constrained = network.source, (name for constraint in network.constraints for name in constraint.axes)
    return source.ancestors([*constrained, *source.observed]).difference(source.observed)


def source_entries(network: Network, tables: Collection[str]) -> Entries:
    return Entries(network.source, [name for name in network.source.order if name in tables], {})


def shortlist(is_varied: NDArray[np.bool_], limit: int, estimate: Callable[[], Array]) -> list[int]:
    """The positions of the entries to try: all that are varied if those are few, or else those that promise most.

    `estimate` gives a score of at least 0 for each entry. Those that promise nothing take any places that are left,
    since an estimate does not see a jump.
    """
    if np.count_nonzero(is_varied) <= (count := TRIED_FOR_EACH * limit + SPARE):
        return np.flatnonzero(is_varied).tolist()
    return highest(np.where(is_varied, estimate() + 1e-300, 0), count).tolist()
