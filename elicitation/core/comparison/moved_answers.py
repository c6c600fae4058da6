"""Finding the experts' answers that a fit to constraints has moved, so that review can show them.

An answer is set against the probability that a query would now give for its row. That is not always the number in
the fitted table, because an added node moves it without touching the table.
"""

from collections.abc import Iterator

import numpy as np

from groundwork.shapes import Shape
from networks.core.diff import TableDiff
from networks.core.inference import families
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.origins import Origin, origins_of

GAP, FACTOR = 0.01, 2
UNMOVED = 1e-3
"""The share by which two fits to the same constraints may differ."""


class MovedAnswer(Shape):
    node: str
    given: dict[str, str]
    outcome: str
    label: str
    """The entry, in titles."""
    answer: float
    fitted: float


def moved_answers(before: Network, after: Network) -> list[MovedAnswer]:
    """The answers that the fit of `after` moves, furthest first, but for those that `before` had moved alike."""
    reached = after.ancestors(name for constraint in after.constraints for name in constraint.axes)
    nodes = [
        node
        for node in after.source
        if node.name in reached and node.kind is Kind.CHANCE and (origins_of(node.origins) == Origin.ASSESSED).any()
    ]
    now = _in_effect(after, [node.name for node in nodes])
    old = [before.by_key[node.key] for node in nodes if before.constraints and node.key in before.by_key]
    then = _in_effect(before, [node.name for node in old if node.kind is Kind.CHANCE])
    found = [
        moved
        for node in nodes
        for moved in _moved(TableDiff(before.source, after.source, node), then.get(node.key), now[node.key])
    ]
    return sorted(found, key=lambda moved: -abs(moved.fitted - moved.answer))


def _in_effect(network: Network, names: list[str]) -> dict[str, Array]:
    """P(node given its parents) with the added nodes observed, by key. A row that cannot occur is as in its table."""
    tables = {network[name].key: network[name].table for name in names}
    if names and network.observed:
        for name, family in families(network, names).items():
            reach = family.sum(axis=-1, keepdims=True)
            tables[network[name].key] = np.divide(family, reach, out=network[name].table.copy(), where=reach > 0)
    return tables


def _moved(table: TableDiff, then: Array | None, now: Array) -> Iterator[MovedAnswer]:
    node, answers, fitted = table.node, table.node.rows, now.reshape(table.node.rows.shape)
    moved = (abs(fitted - answers) > GAP) | (fitted > FACTOR * answers) | (answers > FACTOR * fitted)
    moved &= origins_of(node.origins).reshape(answers.shape) == Origin.ASSESSED
    if then is not None:
        same = [np.isclose(side, fitted, rtol=UNMOVED, atol=0) for side in table.aligned(then)]
        moved &= table.changed | ~(same[0] & same[1])
    for row, column in np.argwhere(moved).tolist():
        yield MovedAnswer(
            node=node.name,
            given=table.after.given(node.name, row),
            outcome=node.outcomes[column],
            label=_label(table.after, node, row, column),
            answer=answers[row, column],
            fitted=fitted[row, column],
        )


def _label(network: Network, node: Node, row: int, column: int) -> str:
    given = ", ".join(f"{parent} = {outcome}" for parent, outcome in network.given_labels(node.name, row))
    return f"{node.label} = {node.outcome_labels[column]}{f' given {given}' if given else ''}"
