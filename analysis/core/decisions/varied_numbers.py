"""The numbers of a diagram that switch points vary: probabilities, utilities, and the weights of sums."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from analysis.core.entries import with_entry
from networks.core.node import Array, Kind, Node

EDGE = 1e-9
"""A probability is varied until only this share is left of its distance from 0, or from 1."""


class Side(NamedTuple):
    """One of a node's `numbers_of`, and the way in which it is moved."""

    node: Node
    position: int
    is_above: bool

    @property
    def value(self) -> float:
        return float(numbers_of(self.node)[self.position])

    def at(self, distances: Array | float) -> Array:
        """The values at these distances, as `distance` measures them. A weight is scaled, so it keeps its sign."""
        moves = np.multiply(distances, 1 if self.is_above else -1)
        if self.node.weights is not None:
            return self.value * np.exp(moves * np.sign(self.value))
        if self.node.kind is Kind.UTILITY:
            return self.value + moves * span_of(self.node)
        return expit(logit(self.value) + moves)

    def varied(self, value: float) -> Node:
        """The node with this value for the number."""
        node, position = self.node, self.position
        if node.kind is Kind.CHANCE:
            return with_entry(node, *divmod(position, node.width), value)
        if node.weights is not None:
            return replace(node, weights=(*node.weights[:position], value, *node.weights[position + 1 :]))
        table = node.table.copy()
        table.flat[position] = value
        return replace(node, table=table)


def numbers_of(node: Node) -> Array:
    """The weights of a sum, or the entries of a table."""
    return node.table.ravel() if node.weights is None else np.array(node.weights, float)


def span_of(utility: Node) -> float:
    return float(np.ptp(utility.table) or abs(utility.table).max() or 1)


def room_of(node: Node) -> Array:
    """How far each probability is varied, down and up. Of two that fill a row, the second would repeat the first."""
    is_possible = node.rows > 0
    count = is_possible.sum(axis=1, keepdims=True)
    is_varied = is_possible & (node.rows < 1) & ((count > 2) | ((count == 2) & (is_possible.cumsum(axis=1) == 1)))
    return (1 - EDGE) * np.array([node.table.ravel(), 1 - node.table.ravel()]) * is_varied.ravel()


def distance(node: Node, value: Array | float, other: Array | float) -> Array:
    """The change in a weight's log, in a utility as a share of its table's span, or in a probability's log odds."""
    if node.weights is not None:
        return np.abs(np.log(other / value))
    if node.kind is Kind.UTILITY:
        return np.abs(other - value) / span_of(node)
    return np.abs(logit(other) - logit(value))
