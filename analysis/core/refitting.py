"""What a change of one table really leads to: it is made in the source, and the constraints are fitted again.

No formula gives the result of a fit, so an analysis has to try each change. `shortlist` bounds how many it tries.
"""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from analysis.core.entries import Entries
from integration.core.fit import refit
from networks.core.network import Network
from networks.core.node import Array, Node

SPARE_ROWS = 10
SHARES = (2, 1, 1)
"""For each row that is wanted or spare, how many rows have their best, second and third entry tried."""


def after_change(network: Network, node: Node) -> Network:
    """The network with this node in its source, fitted again. Raises `Error` if the constraints cannot then be met."""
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


def shortlist(entries: Entries, is_varied: NDArray[np.bool_], limit: int, estimate: Callable[[], Array]) -> list[int]:
    """The positions of the entries to try: all that are varied if those are few, or else those that promise most.

    `estimate` gives a score of at least 0 for each entry. Rows come before their entries, so that a few rows with many
    outcomes cannot fill the list.
    """
    if np.count_nonzero(is_varied) <= sum(SHARES) * (limit + SPARE_ROWS):
        return np.flatnonzero(is_varied).tolist()
    scores, chosen = estimate(), []
    # Those that promise nothing take the places that are left, since an estimate does not see a jump.
    scores = np.where(is_varied, scores / scores.max(initial=1e-300) + 1e-30, 0)
    for share in SHARES:
        chosen += entries.best_of_rows(scores, share * (limit + SPARE_ROWS))
        scores[chosen] = 0
    return chosen
