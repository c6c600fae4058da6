"""Builds and measures the new network from a fit's tables and likelihoods: the last step of Sun and Peng's method."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress, count
from math import prod

import numpy as np

from groundwork import limits
from groundwork.names import ascii_words
from groundwork.wording import quoted
from integration.core.problem import Problem
from integration.core.result import AddedNode, Result, measure
from integration.core.solvers.projection import Projection
from integration.core.solvers.tables import Tables
from networks.core.folding import aligned
from networks.core.indexed_constraint import IndexedConstraint
from networks.core.network import Network
from networks.core.node import Array, Node, stamps_of
from networks.core.origins import Origin, stamps

OUTCOMES = ("true", "false")
OBSERVED = OUTCOMES[0]

ROUNDING = 1e-10
"""An entry that moved by a smaller share of itself has only been through arithmetic."""

Likelihood = tuple[IndexedConstraint, Array]


def assemble(
    problem: Problem, fitted: Tables | Projection, reasons: Mapping[IndexedConstraint, str], minimum: float | None
) -> Result:
    """Build the result of a fit. `reasons` says why each constraint that has an added node got it.

    `fitted` is a `Projection` if the fit changed no table. `minimum` is the I-divergence of AddNode.
    """
    source, notes = problem.source, list(problem.notes)
    projection, changed, in_nodes = (
        (fitted.projection, _changed_nodes(fitted), fitted.node_count)
        if isinstance(fitted, Tables)
        else (fitted, (), None)
    )
    likelihoods = list(zip(projection.constraints, projection.likelihoods(), strict=True))
    shared = _by_node(source, likelihoods[:in_nodes], problem.method.merges)
    if problem.method.merges and len(shared) > 1:
        notes.append(f"One node's table would have been too large, so there are {len(shared)}.")
    added = _added_nodes(source, shared)
    network = replace(
        source.with_nodes([*changed, *added]),
        observed={node.name: OBSERVED for node in added},
    )
    why = {constraint.name: reason for constraint, reason in reasons.items()}
    additions = [
        AddedNode(
            node.name, {each: why[name] for name in _constraint_names(share) for each in problem.names_behind(name)}
        )
        for node, share in zip(added, shared, strict=True)
    ]
    after = measure(network, problem.stated, projection.product)
    return Result(network, additions, problem.tracker.history, notes, problem.stated, after, minimum)


def _changed_nodes(tables: Tables) -> Iterator[Node]:
    free, moved = tables.free, abs(tables.entries - tables.source) > ROUNDING * tables.source
    entries, origins = free.all.copy(), stamps_of(tables.nodes)
    entries[free.positions[moved]], origins[free.positions[moved]] = tables.entries[moved], Origin.FITTED
    has_moved = np.bincount(free.table_of[moved]).tolist()
    for node, part in compress(zip(tables.nodes, free.tables.slices, strict=True), has_moved):
        # Copies, so that a table that is kept does not keep all the others in memory.
        shape = node.table.shape
        yield node.with_table(entries[part].reshape(shape).copy(), origins[part].reshape(shape).copy())


def _by_node(network: Network, likelihoods: Sequence[Likelihood], merged: bool) -> list[list[Likelihood]]:
    """The likelihoods that share each node: those of one constraint, or as many as fit in one table."""
    nodes: list[list[Likelihood]] = []
    for likelihood in likelihoods:
        for others in nodes:
            if _fits(network, [*others, likelihood]) if merged else others[0][0].name == likelihood[0].name:
                others.append(likelihood)
                break
        else:
            nodes.append([likelihood])
    return nodes


def _added_nodes(source: Network, shared: Sequence[Sequence[Likelihood]]) -> list[Node]:
    """A node for each list of likelihoods, whose first outcome has their product, scaled to reach one."""
    nodes: list[Node] = []
    for likelihoods in shared:
        parents = _parents(likelihoods)
        parts = [aligned(part.reshape(source.sizes(t.scope)), t.scope, parents) for t, part in likelihoods]
        logs = reduce(np.add, parts)
        table = np.empty((*logs.shape, 2))
        table[..., 0] = likelihood = np.exp(logs - logs.max())
        table[..., 1] = 1 - likelihood
        carried = _constraint_names(likelihoods)
        node = Node(
            _fresh_name(carried, source, nodes),
            OUTCOMES,
            parents,
            table,
            stamps(table.shape, Origin.FITTED),
            description=f"Carries {quoted(carried)}. It works only while it is observed as {OBSERVED}.",
        )
        nodes.append(node)
    return nodes


def _constraint_names(likelihoods: Sequence[Likelihood]) -> list[str]:
    return sorted({constraint.name for constraint, _ in likelihoods})


def _parents(likelihoods: Sequence[Likelihood]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for constraint, _ in likelihoods for name in constraint.scope))


def _fits(network: Network, likelihoods: Sequence[Likelihood]) -> bool:
    parents = _parents(likelihoods)
    return len(parents) <= limits.PARENTS and len(OUTCOMES) * prod(network.sizes(parents)) <= limits.TABLE_ENTRIES


def _fresh_name(carried: list[str], source: Network, earlier: list[Node]) -> str:
    """An unused name for an added node. It is the node's key too, and an identifier in every file format."""
    words = ascii_words(carried[0])[:40]
    stem = f"constraint_{words}".rstrip("_") if len(carried) == 1 else "constraints"
    taken = {node.name for node in earlier}
    candidates = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
    return next(name for name in candidates if not (name in taken or name in source or name in source.by_key))
