"""Where nodes are drawn. Positions are worked out once, and stored with the nodes."""

from dataclasses import replace

import pygraphviz

from networks.core.network import Network

Position = tuple[float, float]


def laid_out(network: Network) -> Network:
    """The network with a position for each node of its source. Positions that it has are kept."""
    source = network.source
    known = {node.name: node.position for node in source if node.position}
    if len(known) == len(source.nodes) == len(set(known.values())):
        return network
    positions = _layered(source)
    placed = source.with_nodes(replace(node, position=positions[node.name]) for node in source)
    if network is source:
        return placed
    fitted = network.with_nodes(replace(network[name], position=position) for name, position in positions.items())
    return replace(fitted, fitted_from=placed)


def _layered(network: Network) -> dict[str, Position]:
    number = {name: i for i, name in enumerate(network.nodes)}
    graph = pygraphviz.AGraph(directed=True, splines="none")
    graph.add_nodes_from(number.values(), shape="box", width=2.5, height=1.5)
    graph.add_edges_from((number[parent], number[node.name]) for node in network for parent in node.parents)
    graph.layout("dot")
    points = {name: graph.get_node(i).attr["pos"].split(",") for name, i in number.items()}
    return {name: (float(x), -float(y)) for name, (x, y) in points.items()}
