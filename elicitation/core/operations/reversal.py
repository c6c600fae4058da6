"""Reversing an arc, and removing a node by reversing its arcs. Both are exact.

By Bayes' rule, with z for the other parents of both nodes,

    P(y | z) = Σx P(x | z) P(y | x, z)        P(x | y, z) = P(x | z) P(y | x, z) / P(y | z)

A row with P(y | z) = 0 has no conditional, and gets a filler. So does a row computed from a filler; since reachable
fillers are refused first, such a row cannot be reached either.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from elicitation.core.open_tables import Mask
from elicitation.core.operations.base import NODE, ArcOperation, BaseOperation
from elicitation.core.tables import computed_from, derived, estimates, unassessed, without_parent
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name
from groundwork.wording import quoted
from networks.core.folding import aligned
from networks.core.inference import reachable_fillers
from networks.core.inference.fillers import refuse_rows
from networks.core.node import Kind, Node


class ReverseArc(ArcOperation):
    op: Literal["reverse_arc"]

    def __str__(self) -> str:
        return f"Reverse {self.arc}"

    def apply(self, working_copy: WorkingCopy) -> None:
        parent, child = self.ends(working_copy)
        for node in (parent, child):
            if node.kind is not Kind.CHANCE:
                raise Error(f'"{node.name}" is a {node.kind}, and only an arc between chance nodes can be reversed.')
        below = working_copy.network.descendants([parent.name]) - {parent.name}
        if through := [name for name in child.parents if name in below]:
            raise Error(
                f'It would make a cycle, since "{parent.name}" also leads to "{child.name}" through {quoted(through)}. '
                "Reverse or remove an arc on that path first."
            )
        _require_known(working_copy, [parent, child])
        _sum_out(working_copy, parent, child, reverse=True)


class RemoveNode(BaseOperation):
    op: Literal["remove_node"]
    node: Annotated[Name, NODE]

    def __str__(self) -> str:
        return f'Remove the node "{self.node}"'

    def apply(self, working_copy: WorkingCopy) -> None:
        node = working_copy.network[self.node]
        children = [
            working_copy.network[name]
            for name in working_copy.network.order
            if name in working_copy.network.children[node.name]
        ]
        children.sort(key=lambda child: child.kind is Kind.UTILITY)
        if node.kind is not Kind.CHANCE:
            if influenced := [child.name for child in children if child.has_table]:
                raise Error(
                    f"A decision has no probabilities to average by. First remove its arcs to {quoted(influenced)}."
                )
            working_copy.put(*(without_parent(child, node.name) for child in children))
        elif children:
            if decisions := [child.name for child in children if child.kind is Kind.DECISION]:
                raise Error(f"It is known at the decision {quoted(decisions)}. First remove that arc.")
            _require_known(working_copy, [node, *children])
            for child in children:
                _sum_out(
                    working_copy,
                    working_copy.network[node.name],
                    child,
                    child.kind is Kind.CHANCE and child is not children[-1],
                )
        working_copy.put(without=[node.name])


def _require_known(working_copy: WorkingCopy, nodes: Sequence[Node]) -> None:
    working_copy.require_assessed(node.name for node in nodes)
    if names := [node.name for node in nodes if node.unassessed_rows.size]:
        reached = reachable_fillers(working_copy.network, names)
        refuse_rows(working_copy.network, {name: reached[name] for name in names if name in reached})


def _sum_out(working_copy: WorkingCopy, x: Node, y: Node, reverse: bool) -> None:
    """Take `x` out of the table of its child `y`, and if asked make it a child of `y` in turn."""
    z = tuple(dict.fromkeys(name for name in y.parents + x.parents if name != x.name))
    errors = [node.estimated_error for node in (x, y) if node.estimated_error is not None]
    error = min(1.0, sum(errors)) if errors else None
    new_y = replace(y, parents=z, estimated_error=error)
    new_x = replace(x, parents=tuple(dict.fromkeys((*x.parents, *z, y.name))), estimated_error=error)
    working_copy.checked([new_y, new_x] if reverse else [new_y])

    x_axes, y_axes = (*x.parents, x.name), (*y.parents, y.name)
    prior = aligned(x.table, x_axes, (*z, x.name))
    likelihood = aligned(y.table, y_axes, (*z, x.name, y.name))
    marginal = np.einsum("...x,...xy->...y", prior, likelihood)

    def depends_on(rows_of_x: Mask, rows_of_y: Mask) -> Mask:
        return aligned(rows_of_x, x.parents, z) | (aligned(rows_of_y, y.parents, (*z, x.name)) & (prior > 0)).any(-1)

    unknown = depends_on(unassessed(x), unassessed(y))
    origins = computed_from(depends_on(*(np.asarray(estimates(node.origins).any(axis=-1)) for node in (x, y))))
    working_copy.put(derived(new_y, marginal, unknown, origins[..., None]))
    if reverse:
        joint = (prior[..., None] * likelihood).swapaxes(-1, -2)
        total = joint.sum(axis=-1, keepdims=True)
        posterior = aligned(joint / np.where(total > 0, total, 1), (*z, y.name, x.name), (*new_x.parents, x.name))
        undefined = aligned(unknown[..., None] | (total[..., 0] == 0), (*z, y.name), new_x.parents)
        working_copy.put(derived(new_x, posterior, undefined, aligned(origins, z, (*new_x.parents, x.name))))
