"""Telling which nodes and outcomes of a file are which of a network's, since other tools know nothing of keys."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from networks.core.network import Network
from networks.core.node import Node, fresh_keys

Signature = Callable[[Node], Hashable]

# The name decides. Among the nodes that are left, one that is alone in sharing something with another was renamed.
SIGNATURES: tuple[Signature, ...] = (
    lambda node: node.name,
    lambda node: node.has_table and (node.outcomes, node.table.round(4).tobytes()),
    lambda node: node.title,
    lambda node: node.position and (node.outcomes, round(node.position[0]), round(node.position[1])),
)


def keyed_like(file: Network, known: Network) -> Network:
    """The file's nodes with the keys of those in `known` that they stand for, and fresh keys otherwise."""
    twins: dict[str, Node] = {}
    for signature in SIGNATURES:
        taken = {twin.key for twin in twins.values()}
        left = _unique((node for node in known if node.key not in taken), signature)
        found = _unique((node for node in file if node.name not in twins), signature)
        twins |= {node.name: left[mark] for mark, node in found.items() if mark in left}
    strangers = [name for name in file.nodes if name not in twins]
    keys = dict(zip(strangers, fresh_keys(strangers, known.by_key), strict=True))
    return file.with_nodes(
        _keyed(node, twins[node.name]) if node.name in twins else replace(node, key=keys[node.name]) for node in file
    )


def _unique(nodes: Iterable[Node], signature: Signature) -> dict[Hashable, Node]:
    marked = defaultdict(list)
    for node in nodes:
        marked[signature(node)].append(node)
    return {mark: found[0] for mark, found in marked.items() if mark and len(found) == 1}


def _keyed(node: Node, twin: Node) -> Node:
    keys = dict(zip(twin.outcomes, twin.outcome_keys, strict=True))
    if len(node.outcomes) == len(twin.outcomes):
        # A new name in the very place of one that is gone is a rename.
        pairs = zip(node.outcomes, twin.outcomes, strict=True)
        keys |= {now: keys[then] for now, then in pairs if now not in twin.outcomes and then not in node.outcomes}
    new = [outcome for outcome in node.outcomes if outcome not in keys]
    keys |= zip(new, fresh_keys(new, twin.outcome_keys), strict=True)
    return replace(node, key=twin.key, outcome_keys=tuple(keys[outcome] for outcome in node.outcomes))
