"""Checks that a network is valid: its names, arcs, sizes and tables. Whatever is read or proposed is checked here."""

from collections import Counter
from collections.abc import Iterable
from math import prod

import numpy as np

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.names import name_fault
from groundwork.wording import quoted, row_name, suggestion
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.pieces import MOST_CARRIED
from networks.core.scales import check_scale
from networks.core.utility_expressions import check_expression, tabulated

EXACT = 1e-12
"""Normalising a row this close to one would only alter the last bits of a file that is read and written again."""
ROUNDING = 0.02 + EXACT
"""A typed row whose sum is this close to one is taken to be rounded, and is normalised."""


def checked(network: Network, valid: Network | None = None) -> Network:
    """Return the network if it is valid, and otherwise raise an `Error` that names the first fault.

    The families that it shares with a `valid` network are not checked again.
    """
    check_structure(network, valid)
    for node in _unchecked(network, valid):
        if node.has_table:
            _check_table(network, node)
    tabulated(network)  # refuses an expression that cannot be computed
    return network


def check_structure(network: Network, valid: Network | None = None) -> None:
    """Check everything but the numbers. Call it before allocating tables, since it also checks their sizes."""
    if len(network.nodes) > limits.NODES:
        raise TooLarge(f"The network has {len(network.nodes):,} nodes, and the limit is {limits.NODES:,}.")
    sizes = {node.name: check_node(network, node) for node in _unchecked(network, valid)}
    entries = sum(sizes.get(node.name, node.table.size) for node in network)
    _ = network.order  # refuses a cycle
    if entries > limits.NETWORK_ENTRIES:
        raise TooLarge(f"The tables have {entries:,} entries in all, and the limit is {limits.NETWORK_ENTRIES:,}.")
    if (carried := sum(piece.size for owner in (network, *network) for piece in owner.carried)) > MOST_CARRIED:
        raise TooLarge(f"The carried pieces have {carried:,} characters in all, and the limit is {MOST_CARRIED:,}.")


def _unchecked(network: Network, valid: Network | None) -> Iterable[Node]:
    if valid is None:
        return network
    same = {name for name, node in network.nodes.items() if valid.nodes.get(name) is node}
    return [node for node in network if node.name not in same or not same.issuperset(node.parents)]


def check_node(network: Network, node: Node) -> int:
    """Check one node's names and parents, and give the number of entries in its table."""
    _check_names(node)
    _check_parents(network, node)
    if node.expression:
        check_expression(node)
    if node.is_numeric:
        check_scale(node)
    return table_size(node.name, table_shape(network, node)) if node.has_table else 0


def table_shape(network: Network, node: Node) -> tuple[int, ...]:
    return (*network.sizes(node.parents), node.width)


def table_size(name: str, shape: tuple[int, ...]) -> int:
    """The number of entries in a table of this shape, which is refused if it is past the limits."""
    if prod(shape) > limits.TABLE_ENTRIES:
        raise TooLarge(
            f'The table of "{name}" would have {prod(shape):,} entries, and the limit is {limits.TABLE_ENTRIES:,}.'
        )
    if len(shape) - 1 > limits.PARENTS:
        raise TooLarge(f'"{name}" would have {len(shape) - 1} parents, and the limit is {limits.PARENTS}.')
    return prod(shape)


def repeated(names: Iterable[str]) -> list[str]:
    """The names that occur more than once."""
    names = list(names)
    return [] if len(set(names)) == len(names) else [name for name, n in Counter(names).items() if n > 1]


def _check_names(node: Node) -> None:
    if fault := name_fault(node.name):
        raise Error(f"The node {node.name[:40]!r}: {fault}.")
    if len(node.outcomes) > limits.OUTCOMES:
        raise TooLarge(f'"{node.name}" has {len(node.outcomes):,} outcomes, and the limit is {limits.OUTCOMES:,}.')
    for outcome in node.outcomes:
        if fault := name_fault(outcome):
            raise Error(f'The outcome {outcome[:40]!r} of "{node.name}": {fault}.')
    if twice := repeated(node.outcomes):
        raise Error(f'"{node.name}" has the outcome {quoted(twice)} more than once.')
    if node.kind is Kind.UTILITY and node.outcomes:
        raise Error(f'"{node.name}" is a utility, so it cannot have outcomes.')
    if node.kind is not Kind.UTILITY and not node.outcomes:
        raise Error(f'"{node.name}" has no outcomes.')


def _check_parents(network: Network, node: Node) -> None:
    if twice := repeated(node.parents):
        raise Error(f'"{node.name}" has the parent {quoted(twice)} more than once.')
    is_sum, combines = (
        node.weights is not None or node.expression,
        "an expression" if node.expression else "a weighted sum",
    )
    for parent in node.parents:
        if parent not in network:
            hint = suggestion(parent, network.nodes)
            raise Error(f'"{node.name}" has the parent "{parent}", and there is no such node.{hint}')
        if is_sum and network[parent].kind is not Kind.UTILITY:
            raise Error(f'"{node.name}" is {combines} of utilities, and its parent "{parent}" is not one.')
        if not is_sum and network[parent].kind is Kind.UTILITY:
            raise Error(f'The utility "{parent}" cannot be a parent of "{node.name}", only of a weighted sum.')
    if node.weights is not None and (node.kind is not Kind.UTILITY or len(node.weights) != len(node.parents)):
        raise Error(f'"{node.name}" has weights, so it must be a utility with one weight for each parent.')


def _check_table(network: Network, node: Node) -> None:
    shape = table_shape(network, node)
    if node.table.shape != shape or node.origins.shape != shape:
        raise Error(f'The table of "{node.name}" has {node.table.size:,} entries, and needs {prod(shape):,}.')
    rows = node.rows
    if node.kind is Kind.UTILITY:
        valid, fault = np.isfinite(rows[:, 0]), "is not a finite number"
    else:
        valid, fault = (abs(rows.sum(axis=1) - 1) < 1e-8) & (rows.min(axis=1) >= 0), "is not a distribution"
    if not valid.all():
        raise Error(f"The row {row_name(node.name, network.given(node.name, int(valid.argmin())))} {fault}.")
