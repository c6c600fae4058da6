"""Pieces that the writers share."""

import numpy as np
import orjson

from networks.core.network import Network
from networks.core.node import Array, Kind, Node


def printed_rows(rows: Array, separator: str = " ") -> list[str]:
    """Each row, with the fewest digits that read back as the same numbers. JSON's spelling suits every format."""
    nested = orjson.dumps(np.ascontiguousarray(rows), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return nested[2:-2].replace(",", separator).split(f"]{separator}[")


def bracketed(node: Node, rows: list[str], separator: str) -> str:
    """The node's printed rows, one on each line, in a level of brackets for each axis of its table."""
    if node.kind is not Kind.UTILITY or not node.parents:
        rows = [f"({row})" for row in rows]
    between = f"{separator}\n\t\t"
    for size in reversed(node.table.shape[:-1]):
        rows = [f"({between.join(rows[start : start + size])})" for start in range(0, len(rows), size)]
    return rows[0]


def parents_first(network: Network) -> list[Node]:
    """The nodes in their own order, unless that has a child before its parent."""
    place = {name: i for i, name in enumerate(network.nodes)}
    is_sorted = all(place[parent] < place[node.name] for node in network for parent in node.parents)
    return [network[name] for name in (network.nodes if is_sorted else network.order)]
