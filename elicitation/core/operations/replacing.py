"""The operation that replaces or removes whole nodes, by which a revert or an edited file says what it changes."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator

from elicitation.core.operations.base import NODES, BaseOperation, Reference, distinct
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name
from groundwork.wording import listed, quoted
from networks.core.diff import TableDiff
from networks.core.formats.bayeskeep_json.node import NodeShape, bare_node, read_network_details, read_node
from networks.core.network import NETWORK_DETAIL_NOUNS, Network
from networks.core.node import Node
from networks.core.rules.rule import TableRule
from networks.core.rules.statement import restated
from networks.core.validation import check_structure, checked, repeated

WHOLE_NODES = Reference(lambda to, op, shapes: to.whole_nodes(shapes))
DETAILS_OF_NETWORK = Reference(lambda to, op, details: to.network_details(details))


class ReplaceNodes(BaseOperation):
    """Put each node in the place of the one with its key, or add it if there is none, and remove the named nodes.

    `details` sets optional fields of the whole network, as a JSON file states them.
    """

    op: Literal["replace_nodes"]
    nodes: Annotated[list[NodeShape], WHOLE_NODES] = []
    remove: Annotated[list[Name], AfterValidator(distinct), NODES] = []
    details: Annotated[dict[str, Any], DETAILS_OF_NETWORK] = {}

    def __str__(self) -> str:
        steps = [
            self.nodes and f"replace the node{'s' * (len(self.nodes) > 1)} {quoted(n.name for n in self.nodes)} whole",
            self.remove and f"remove {quoted(self.remove)}",
            self.details and f"set the network’s {listed(NETWORK_DETAIL_NOUNS.get(n, n) for n in self.details)}",
        ]
        sentence = "; ".join(step for step in steps if isinstance(step, str)) or "change nothing"
        return sentence[0].upper() + sentence[1:]

    def apply(self, working_copy: WorkingCopy) -> None:
        before, bare = working_copy.network, [bare_node(shape) for shape in self.nodes]
        working_copy.network = replace(before, **read_network_details(self.details))
        keys = {node.key for node in bare}
        for node in map(before.__getitem__, self.remove):
            _require_given(
                [child for child in working_copy.children(node) if child.name not in self.remove], keys, node
            )
        working_copy.put(without=self.remove)

        if twice := repeated(node.key for node in bare):
            raise Error(f"More than one node has the key {quoted(twice)}.")
        if twice := repeated(
            node.name for node in [*bare, *(node for node in working_copy.network if node.key not in keys)]
        ):
            raise Error(
                f"More than one node would be called {quoted(twice)}. Give a node the key of the one it replaces."
            )
        present = working_copy.network.by_key
        working_copy.rename(
            {old.name: node.name for node in bare if (old := present.get(node.key)) and old.name != node.name}
        )

        outline = working_copy.network.with_nodes(bare)
        check_structure(outline, before)
        nodes = [_with_true_formula(read_node(shape, outline.sizes(shape.parents)), outline) for shape in self.nodes]
        working_copy.put(*(_with_history(TableDiff(before, outline, node)) for node in nodes))
        checked(working_copy.network, before)
        working_copy.stated |= keys
        for node in nodes:
            working_copy.open.pop(node.key, None)
            if present.get(node.key, node).outcome_keys != node.outcome_keys:
                _require_given([child for child in working_copy.children(node) if child.has_table], keys, node)


def _with_true_formula(node: Node, network: Network) -> Node:
    """The node, without its formula if its table was computed for other numbers than it and its parents now have."""
    if not (isinstance(rule := node.generator, TableRule) and rule.formula):
        return node
    try:
        return replace(node, generator=restated(rule, node, network))
    except Error:
        return replace(node, generator=None)


def _with_history(table: TableDiff) -> Node:
    """The new node, in which each entry that stays as it was keeps the version that set it."""
    node = table.node
    if not (table.old and node.has_table):
        return node
    origins = np.where(table.changed.ravel(), node.origins.ravel(), table.aligned(table.old.origins)[0].ravel())
    return replace(node, origins=origins.reshape(node.table.shape))


def _require_given(children: list[Node], keys: set[str], parent: Node) -> None:
    """Refuse to leave out a child of a changed node, since its rows would silently come to mean something else."""
    if left := [child.name for child in children if child.key not in keys]:
        raise Error(f'It removes "{parent.name}" or changes its outcomes, so it must also give {quoted(left)}.')
