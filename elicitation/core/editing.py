"""The operations that compute nothing: names, order and appearance, and numbers that are simply given."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elicitation.core import carried_constraints
from elicitation.core.draft import Draft
from elicitation.core.operations import (
    AcceptFillers,
    Appearance,
    EditNode,
    RenameNode,
    RenameOutcome,
    ReorderOutcomes,
    RowShape,
    SetRows,
)
from elicitation.core.tables import fillers, with_outcomes
from groundwork.errors import Error
from groundwork.wording import counted, quoted, row_name
from networks.core import inference
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.noisy_max import NoisyMax
from networks.core.origins import Origin
from networks.core.validation import EXACT, ROUNDING


def edit_node(draft: Draft, op: EditNode) -> None:
    draft.put(styled(draft.network[op.node], op))


def styled(node: Node, look: Appearance) -> Node:
    titles = list(node.outcome_titles)
    for outcome, title in look.outcome_titles.items():
        titles[node.index(outcome)] = title
    stated = look.model_dump(include={"title", "description", "position"}, exclude_none=True)
    return replace(node, outcome_titles=tuple(titles), **stated)


def rename_node(draft: Draft, op: RenameNode) -> None:
    node = draft.network[op.node]
    if op.to in draft.network:
        raise Error(f'There is already a node "{op.to}". Choose another name.')
    draft.rename({node.name: op.to})


def rename_outcome(draft: Draft, op: RenameOutcome) -> None:
    node = draft.network[op.node]
    at = node.index(op.outcome)
    renamed = with_outcomes(node, [*range(at), (op.to, node.outcome_keys[at]), *range(at + 1, node.width)])
    draft.put(replace(renamed, outcome_titles=node.outcome_titles))
    carried_constraints.follow(draft, node, renamed)


def reorder_outcomes(draft: Draft, op: ReorderOutcomes) -> None:
    node = draft.network[op.node]
    order = [node.index(outcome) for outcome in op.outcomes]
    if len(order) < node.width:
        raise Error(f'List every outcome of "{node.name}": {quoted(node.outcomes) or "it has none"}.')
    reordered = _taken(with_outcomes(node, order), -1, order)
    draft.put(reordered, *children_over(draft, node, order))
    carried_constraints.follow(draft, node, reordered)


def children_over(draft: Draft, node: Node, outcomes: Sequence[int]) -> list[Node]:
    """The node's children with tables, each with the rows for these outcomes of it, in this order."""
    return [
        _taken(child, child.parents.index(node.name), outcomes) for child in draft.children(node) if child.has_table
    ]


def _taken(node: Node, axis: int, indices: Sequence[int]) -> Node:
    if not node.has_table:
        return node
    noisy_max = node.noisy_max
    if noisy_max and axis >= 0:
        strengths, effects = list(noisy_max.strengths), list(noisy_max.effects)
        strengths[axis] = tuple(indices.index(i) for i in strengths[axis] if i in indices)
        effects[axis] = tuple(effects[axis][i] for i in indices)
        noisy_max = NoisyMax(tuple(strengths), tuple(effects), noisy_max.leak)
    table, origins = node.table.take(indices, axis), node.origins.take(indices, axis)
    return replace(node, table=table, origins=origins, noisy_max=noisy_max)


def accept_fillers(draft: Draft, op: AcceptFillers) -> None:
    for node in [draft.with_table(op.node)] if op.node else draft.network:
        table = draft.open.get(node.key)
        if not (table.old if table else node).unassessed_rows.size:
            continue
        draft.stated.add(node.key)
        if table:
            draft.open[node.key] = replace(table, old=_accepted(table.old))
        else:
            draft.put(_accepted(node))


def _accepted(node: Node) -> Node:
    return inference.accept_fillers(Network.of("", [node]))[node.name]


def set_rows(draft: Draft, op: SetRows) -> None:
    node = draft.with_table(op.node)
    table, origins = node.table.copy(), node.origins.copy()
    replaceable = fillers(origins)
    done = set()
    for row in op.rows:
        at = tuple(draft.positions(node, row.given))
        if missing := [parent for parent in node.parents if parent not in row.given]:
            raise Error(f"The row {row_name(node.name, row.given)} also needs an outcome of {quoted(missing)}.")
        if at in done:
            raise Error(f"The row {row_name(node.name, row.given)} is given twice.")
        done.add(at)
        numbers = _numbers(node, row)
        origins[at] = np.where(replaceable[at] | (numbers != table[at]), Origin[op.origin.upper()], origins[at])
        table[at] = numbers
    draft.put(edited := replace(node, table=table, origins=origins))
    if not edited.unassessed_rows.size:
        draft.open.pop(node.key, None)


def _numbers(node: Node, row: RowShape) -> Array:
    numbers, place = np.array(row.numbers), f"The row {row_name(node.name, row.given)}"
    if len(numbers) != node.width:
        raise Error(f"{place} has {counted(len(numbers), 'number')}, and needs {node.width}.")
    if node.kind is Kind.UTILITY:
        return numbers
    if numbers.min() < 0:
        raise Error(f"{place} has a negative number.")
    if abs((total := sum(row.numbers)) - 1) > ROUNDING:
        raise Error(f"{place} sums to {total:.6g}, and should sum to 1.")
    return numbers / total if abs(total - 1) > EXACT else numbers
