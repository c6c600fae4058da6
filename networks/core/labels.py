"""Makes nodes that share a title distinguishable on pages, by adding their names."""

from collections import Counter
from dataclasses import replace

from networks.core.network import Network


def distinctly_labelled(network: Network) -> Network:
    """A copy for display, in which each title that would be ambiguous is followed by the node's name.

    Two nodes titled "Pressure" become "Pressure (p1)" and "Pressure (p2)". Without any, this is the network itself.
    """
    counts = Counter(node.label for node in network)
    if len(counts) == len(network.nodes):
        return network
    ambiguous = [node for node in network if node.label != node.name and counts[node.label] > 1]
    shown = network.with_nodes(replace(node, title=f"{node.title} ({node.name})") for node in ambiguous)
    return replace(shown, fitted_from=network.fitted_from and distinctly_labelled(network.fitted_from))
