"""An influence diagram as a network of chance nodes."""

from dataclasses import replace

from networks.core.network import Network
from networks.core.node import Kind, Node, filler


def with_random_decisions(network: Network) -> Network:
    """The diagram without its utilities, and with each decision a uniform chance node without parents."""
    if not network.is_influence_diagram:
        return network
    decisions = [Node(n.name, n.outcomes, table=filler((n.width,))) for n in network if n.kind is Kind.DECISION]
    return replace(network).with_nodes(decisions, without=[n.name for n in network if n.kind is Kind.UTILITY])
