"""Anchors, which keep a conditional constraint from changing how likely its conditions are.

R(Y given Z) says nothing about Q(Z). A projection leaves Q(Z) alone, but reading tables afresh and the finishing
steps may let it drift. So wherever no other constraint moves Q(Z), the fit holds it with one more constraint.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import networkx as nx
import numpy as np

from integration.core.problem import AIM
from integration.core.result import measure
from integration.core.solvers.projection import Projection
from networks.core.indexed_constraint import IndexedConstraint, normalised
from networks.core.inference import joint
from networks.core.network import Network


def with_anchors(
    constraints: Sequence[IndexedConstraint], anchored: Mapping[IndexedConstraint, IndexedConstraint]
) -> list[IndexedConstraint]:
    return [*constraints, *(anchored[constraint] for constraint in constraints if constraint in anchored)]


def unmoved_rows(
    source: Network, constraints: Sequence[IndexedConstraint], fitted: Projection
) -> dict[IndexedConstraint, IndexedConstraint]:
    """An anchor for each constraint whose rows are as likely in the `fitted` distribution as in the source."""
    partial = [constraint for constraint in constraints if not constraint.is_joint]
    found = zip(partial, map(IndexedConstraint.row_totals, partial, measure(source, partial)), strict=True)
    return {
        constraint: anchor
        for constraint, anchor in found
        if anchor.residual(fitted.product.marginal(fitted.constraints.index(constraint))) <= AIM / 2
    }


def anchors(network: Network, constraints: Sequence[IndexedConstraint]) -> dict[IndexedConstraint, IndexedConstraint]:
    """For the conditional constraints that are linked only to ones with the same conditions, P(Z) as a constraint."""
    if not any(constraint.original.given for constraint in constraints):
        return {}
    links: nx.Graph = nx.Graph(
        (constraint, name) for constraint in constraints for name in network.ancestors(constraint.scope)
    )
    found = {}
    for component in nx.connected_components(links):
        linked = [constraint for constraint in constraints if constraint in component]
        if all(constraint.original.given for constraint in linked) and len(set(map(_conditions, linked))) == 1:
            found.update({constraint: _anchor(network, constraint) for constraint in linked})
    return found


def _conditions(constraint: IndexedConstraint) -> frozenset:
    original = constraint.original
    return frozenset(zip(original.given, map(frozenset, original.groups), strict=False))


def _anchor(network: Network, constraint: IndexedConstraint) -> IndexedConstraint:
    original, axes = constraint.original, len(constraint.original.given)
    shape = original.table.shape[:axes]
    blank = replace(original, variables=original.given, given=(), groups=original.groups[:axes], table=np.zeros(shape))
    prior = normalised(IndexedConstraint.of(network, blank).masses(joint(network, original.given).ravel()))
    return IndexedConstraint.of(network, replace(blank, table=prior.reshape(shape)))
