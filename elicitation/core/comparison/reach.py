"""Finds the nodes that a change can reach. All the others have the same joint distribution before and after."""

from dataclasses import replace

from networks.core.diff import Diff, TableDiff
from networks.core.network import Network


def changed_tables(before: Network, after: Network) -> list[TableDiff]:
    """The tables that differ among those that queries use, which are the fitted ones where there are constraints."""
    return Diff(*(replace(network, constraints=(), fitted_from=None) for network in (before, after))).tables


def nearness(before: Network, after: Network) -> dict[str, float]:
    """For the key of each node that the change reaches, a rough guess at how strongly. The nearest come first.

    A changed table starts at the largest change of an entry, and each arc downwards halves that. An added node is
    observed, so through it a change also travels upwards.
    """
    near = _passed_down(after, {t.node.key: float(t.row_shifts.max()) for t in changed_tables(before, after)})
    added = [(network, network[name]) for network in (before, after) for name in network.observed]
    if any(node.key in near or node.key not in after.by_key for _, node in added):
        for network, node in added:
            for name in network.ancestors(node.parents):
                key = network[name].key
                near[key] = max(near.get(key, 0), 0.5 if name in node.parents else 0.05)
        near = _passed_down(after, near)
    return dict(sorted(near.items(), key=lambda item: -item[1]))


def _passed_down(network: Network, starts: dict[str, float]) -> dict[str, float]:
    near: dict[str, float] = {}
    for node in map(network.nodes.__getitem__, network.order):
        above = [near[key] / 2 for name in node.parents if (key := network[name].key) in near]
        if above or node.key in starts:
            near[node.key] = max([starts.get(node.key, 0), *above])
    return near
