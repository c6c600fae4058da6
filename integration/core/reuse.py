"""Keep an earlier fit after a change that cannot affect it.

A fit depends only on the constraints, the method, and the tables of the constrained nodes and their ancestors.
"""

from collections.abc import Sequence
from dataclasses import replace

from integration.core.solvers.product import ancestors_of
from integration.core.studies.pooling import prior_n_of
from networks.core.constraint import Constraint
from networks.core.indexed_constraint import IndexedConstraint, indexed
from networks.core.network import Network


def needs_fit(before: Network, source: Network, constraints: Sequence[Constraint], method: str) -> bool:
    """Whether a change from the source of `before` to this one calls for fitting. No inference is done."""
    if not constraints:
        return False
    if method != before.method or before.source.observed or source.observed:
        return True
    if any(name in source or before[name].key in source.by_key for name in before.observed):
        return True  # An added node has to give up its name.
    return _inputs(before.source, before.constraints) != _inputs(source, constraints)


def reused(before: Network, source: Network, constraints: tuple[Constraint, ...]) -> Network:
    """The fitted tables and added nodes of `before` on the new source, where no fit is needed."""
    nodes = []
    for node in ancestors_of(source, [constraint.axes for constraint in constraints]):
        unfitted, fitted = before.source.by_key[node.key], before.by_key[node.key]
        if not fitted.has_table_of(unfitted):
            nodes.append(fitted if node is unfitted else replace(node, table=fitted.table, origins=fitted.origins))
    for node in map(before.__getitem__, before.observed):
        parents = tuple(source.by_key[before[parent].key].name for parent in node.parents)
        nodes.append(node if parents == node.parents else replace(node, parents=parents))
    return replace(
        source.with_nodes(nodes),
        observed=before.observed,
        constraints=constraints,
        method=before.method,
        fitted_from=source,
    )


def _inputs(source: Network, constraints: Sequence[Constraint]) -> tuple[list, list]:
    """All that a fit reads, with keys in place of the names of nodes and outcomes."""

    def keys(names: Sequence[str]) -> list[str]:
        return [source[name].key for name in names]

    def numbers(each: IndexedConstraint) -> tuple:
        size = each.original.n is not None and (each.original.n.tobytes(), prior_n_of(source, each.original))
        return each.cell_of.tobytes(), each.wanted.tobytes(), size

    found = indexed(source, constraints)
    return (
        [(t.name, keys(t.original.given), keys(t.scope), numbers(t)) for t in found],
        [(n.key, n.kind, keys(n.parents), n.table_digest) for n in ancestors_of(source, [t.scope for t in found])],
    )
