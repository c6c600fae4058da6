"""The operations that need an expert. They change the structure, and leave the tables that they touch open."""

from dataclasses import replace

from elicitation.core import carried_constraints
from elicitation.core.changes import Cause, Change
from elicitation.core.draft import Birth, Draft
from elicitation.core.editing import styled
from elicitation.core.operations import AddArc, AddNode, AddOutcomes, Reassess, SplitOutcome
from elicitation.core.tables import filler_rows, with_outcomes
from groundwork.errors import Error
from networks.core.node import Kind, Node


def add_outcomes(draft: Draft, op: AddOutcomes) -> None:
    node = draft.network[op.node]
    keys = draft.outcome_keys(node, op.outcomes)
    grown = with_outcomes(node, [*range(len(node.outcomes)), *zip(op.outcomes, keys, strict=True)])
    _change_outcomes(draft, grown, Change(Cause.NEW_OUTCOMES, draft.operation, node.key, keys))


def split_outcome(draft: Draft, op: SplitOutcome) -> None:
    node = draft.network[op.node]
    at = node.index(op.outcome)
    whole = node.outcome_keys[at]
    keys = draft.outcome_keys(node, op.into, [whole])
    grown = with_outcomes(node, [*range(at), *zip(op.into, keys, strict=True), *range(at + 1, node.width)])
    _change_outcomes(draft, grown, Change(Cause.SPLIT, draft.operation, node.key, keys, whole))
    carried_constraints.follow(draft, node, grown)


def _change_outcomes(draft: Draft, node: Node, change: Change) -> None:
    draft.change([node], dict.fromkeys([node.name, *draft.network.children[node.name]], change))


def add_node(draft: Draft, op: AddNode) -> None:
    if op.node in draft.network:
        raise Error(f'There is already a node "{op.node}". Choose another name.')
    key = draft.node_key(op.node)
    draft.born |= {(key, outcome): Birth(outcome) for outcome in op.outcomes}
    weights = None if op.weights is None else tuple(op.weights)
    node = Node(op.node, tuple(op.outcomes), tuple(op.parents), kind=op.kind, key=key, weights=weights)
    children = [_with_parent(draft.network[child], node, None) for child in op.children]
    changes = dict.fromkeys(op.children, Change(Cause.NEW_PARENT, draft.operation, key))
    draft.change([styled(node, op), *children], {op.node: Change(Cause.NEW_TABLE, draft.operation, key)} | changes)


def add_arc(draft: Draft, op: AddArc) -> None:
    parent, child = draft.network[op.parent], draft.network[op.child]
    if op.parent in child.parents:
        raise Error("That arc is already there.")
    change = Change(Cause.NEW_PARENT, draft.operation, parent.key)
    draft.change([_with_parent(child, parent, op.weight)], {child.name: change})


def _with_parent(child: Node, parent: Node, weight: float | None) -> Node:
    if child.weights is None:
        if weight is not None:
            raise Error(f'"{child.name}" is not a weighted sum, so the arc cannot have a weight.')
        return replace(child, parents=(*child.parents, parent.name))
    if weight is None or parent.kind is not Kind.UTILITY:
        raise Error(f'"{child.name}" is a weighted sum. Add an arc to it from a utility, with a weight.')
    return replace(child, parents=(*child.parents, parent.name), weights=(*child.weights, weight))


def reassess(draft: Draft, op: Reassess) -> None:
    node = draft.with_table(op.node)
    given = {
        parent.key: parent.outcome_keys[index]
        for parent, index in zip(draft.parents(node), draft.positions(node, op.given), strict=True)
        if index is not None
    }
    rows = None
    if op.only_fillers:
        rows = filler_rows(draft.opened(node).old)
        if not rows.any():
            raise Error(f'No row of "{node.name}" holds a filler.')
    draft.change([], {node.name: Change(Cause.REASSESSED, draft.operation, node.key, given=given, rows=rows)})
