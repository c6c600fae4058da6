"""Putting and removing whole nodes, which is how a revert and an edited file say what they change."""

from dataclasses import replace

import numpy as np

from elicitation.core import carried_constraints
from elicitation.core.draft import Draft
from elicitation.core.operations import ReplaceNodes
from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.formats.node_json import bare_node, read_node
from networks.core.node import Node
from networks.core.origins import origins_of
from networks.core.validation import check_structure, checked, repeated


def replace_nodes(draft: Draft, op: ReplaceNodes) -> None:
    bare = [bare_node(shape) for shape in op.nodes]
    keys = {node.key for node in bare}
    for name in op.remove:
        node = draft.network[name]
        _require_given([child for child in draft.children(node) if child.name not in op.remove], keys, node)
        draft.open.pop(node.key, None)
        carried_constraints.follow(draft, node, None)
    draft.put(without=op.remove)

    if twice := repeated(node.key for node in bare):
        raise Error(f"More than one node has the key {quoted(twice)}.")
    if twice := repeated(node.name for node in [*bare, *(node for node in draft.network if node.key not in keys)]):
        raise Error(f"More than one node would be called {quoted(twice)}. Give a node the key of the one it replaces.")
    present = draft.network.by_key
    draft.rename({old.name: node.name for node in bare if (old := present.get(node.key)) and old.name != node.name})

    before, outline = draft.network, draft.network.with_nodes(bare)
    check_structure(outline)
    nodes = [read_node(shape, outline.sizes(shape.parents)) for shape in op.nodes]
    draft.put(*(_with_history(node, before.nodes.get(node.name)) for node in nodes))
    checked(draft.network)
    draft.stated |= keys
    for node in nodes:
        draft.open.pop(node.key, None)
        if old := before.nodes.get(node.name):
            if old.outcome_keys != node.outcome_keys:
                _require_given([child for child in draft.children(node) if child.has_table], keys, node)
            carried_constraints.follow(draft, old, node)


def _with_history(node: Node, old: Node | None) -> Node:
    """An entry that stays as it is keeps the version that set it."""
    if not old or (old.parents, old.outcome_keys, old.table.shape) != (
        node.parents,
        node.outcome_keys,
        node.table.shape,
    ):
        return node
    same = (old.table == node.table) & (origins_of(old.origins) == node.origins)
    return replace(node, origins=np.where(same, old.origins, node.origins))


def _require_given(children: list[Node], keys: set[str], parent: Node) -> None:
    """The rows of a child that is left as it is would silently come to mean something else."""
    if left := [child.name for child in children if child.key not in keys]:
        raise Error(f'It removes "{parent.name}" or changes its outcomes, so it must also give {quoted(left)}.')
