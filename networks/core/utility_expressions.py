"""Utilities that are a formula of other utilities, such as `100 - cost * cost`.

The expectation of such a formula is not the formula of the expectations. So it is solved as one table, over all the
chance nodes and decisions on which its operands depend.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

import numpy as np

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.wording import row_name
from networks.core.folding import aligned
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.origins import Origin, origins_of
from networks.core.rules.formula import evaluate, names_in, renamed


class NotFinite(Error):
    """An expression gives no finite number for some row, as when it divides by zero."""


def expression_in_words(node: Node) -> str:
    """The node's formula, with the names of its parents."""
    return renamed(node.expression, _by_symbol(node).__getitem__).replace("**", "^")


def expression_for(node: Node, parents: Sequence[str]) -> str:
    """The node's formula, for when it has these parents in this order. They must include all that it uses."""

    def symbol(old: str) -> str:
        if (name := _by_symbol(node)[old]) not in parents:
            raise Error(f'The expression of "{node.name}" uses "{name}". Replace or remove "{node.name}" first.')
        return f"x{parents.index(name)}"

    return renamed(node.expression, symbol)


def operands(network: Network) -> set[str]:
    """The names of the utilities that feed an expression, directly or through other utilities."""
    feeding = network.ancestors(parent for node in network if node.expression for parent in node.parents)
    return {name for name in feeding if network[name].kind is Kind.UTILITY}


def tabulated(network: Network) -> Network:
    """The network with a table in place of each expression.

    Their operands then feed nothing, so take the weights of the utilities from the network as it was.
    """
    if not (expressions := {node.name for node in network if node.expression}):
        return network
    needed = operands(network) | expressions
    tables: dict[str, Node] = {}
    for node in (network[name] for name in network.order if name in needed):
        tables[node.name] = node if node.has_table else _combined(network, node, [tables[p] for p in node.parents])
    return network.with_nodes(tables[name] for name in expressions)


def check_expression(node: Node) -> None:
    if node.kind is not Kind.UTILITY or node.weights is not None:
        raise Error(f'"{node.name}" has an expression, so it must be a utility without weights.')
    try:
        names = names_in(node.expression)
    except Error as error:
        raise type(error)(f'The expression of "{node.name}" cannot be read. {error}') from None
    if strangers := [name for name in names if name not in _by_symbol(node)]:
        raise Error(f'The expression of "{node.name}" uses "{strangers[0][:40]}". It must call its parents x0, x1…')


def _by_symbol(node: Node) -> dict[str, str]:
    return {f"x{i}": parent for i, parent in enumerate(node.parents)}


def _combined(network: Network, node: Node, terms: list[Node]) -> Node:
    """An expression or a weighted sum as one table. A row is not assessed where that of any of its terms is not."""
    parents = tuple(dict.fromkeys(parent for term in terms for parent in term.parents))
    if (rows := prod(shape := (*network.sizes(parents), 1))) > limits.TABLE_ENTRIES or len(parents) > limits.PARENTS:
        raise TooLarge(
            f'As one table, the expression behind "{node.name}" would have {len(parents)} parents and '
            f"{rows:,} entries. The limits are {limits.PARENTS} and {limits.TABLE_ENTRIES:,}."
        )
    values = [aligned(term.table, (*term.parents, ""), (*parents, "")) for term in terms]
    unknown = np.zeros(shape, bool)
    for term in terms:
        unknown |= aligned(origins_of(term.origins) == Origin.NOT_ASSESSED, (*term.parents, ""), (*parents, ""))
    if node.expression:
        table = evaluate(node.expression, dict(zip(_by_symbol(node), values, strict=True)))
    else:
        table = sum((weight * value for weight, value in zip(node.weights or (), values, strict=True)), np.zeros(()))
    table, origins = np.where(unknown, 0.0, table), np.where(unknown, Origin.NOT_ASSESSED, Origin.DERIVED)
    combined = replace(node, parents=parents, table=table, origins=origins, weights=None, expression="")
    if not (finite := np.isfinite(table)).all():
        given = network.with_nodes([combined]).given(node.name, int(finite.argmin()))
        raise NotFinite(f"The expression gives no finite number for {row_name(node.name, given)}.")
    return combined
