"""AddNode + Factorization: splits each constraint that needs a node into independent parts, for a smaller node.

By the chain rule, R is the product of each variable given the earlier ones. Each factor keeps only the earlier
variables that matter to it, and is stated as R's marginal over what it keeps. Meeting the parts need not meet
the whole, since the network may link variables that R keeps apart, so the result is judged by the whole.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from integration.core.addnode import LeastChange, addnode
from integration.core.addnode_eipfp import addnode_eipfp
from integration.core.incident import Independences, first_missing_dependencies
from integration.core.problem import ENOUGH, FINE_AIM
from integration.core.result import Result, Stalled
from networks.core.constraint import Constraint
from networks.core.indexed_constraint import IndexedConstraint
from networks.core.network import Network


def addnode_factorization(least: LeastChange) -> Result:
    problem, source = least.problem, least.problem.source
    exact = [constraint for constraint in problem.constraints if constraint.name not in problem.pools]
    inconsistent = first_missing_dependencies(source, exact, problem.tracker)  # A sample has no exact independence.
    parts = [
        IndexedConstraint.of(source, factor) for whole in inconsistent for factor in _factors_of(source, whole.original)
    ]
    if len(parts) == len(inconsistent):
        return addnode_eipfp(least)
    others = [constraint for constraint in problem.constraints if constraint not in inconsistent]
    with suppress(Stalled):
        split = addnode(replace(problem, constraints=[*parts, *others], aim=FINE_AIM, is_patient=True))
        if split.bits < least.limit:
            return addnode_eipfp(replace(split, bits=least.bits)).within(ENOUGH)
    note = "Meeting the constraints' parts did not meet the constraints, so they were merged whole."
    return addnode_eipfp(replace(least, problem=replace(problem, notes=(*problem.notes, note))))


def _factors_of(network: Network, constraint: Constraint) -> list[Constraint]:
    """Split a constraint along its own independences. The parts keep its name and its conditions."""
    stated = Independences(np.nan_to_num(constraint.table), constraint.axes)
    order = sorted(constraint.variables, key=lambda name: (len(network.ancestors([name])), network[name].key))
    families = []
    for position, name in enumerate(order):
        relevant = set(order[:position])
        for earlier in order[:position]:
            if stated.holds(name, earlier, [*constraint.given, *relevant - {earlier}]):
                relevant.remove(earlier)
        families.append(relevant | {name})
    return [_marginal(constraint, family) for family in families if not any(family < other for other in families)]


def _marginal(constraint: Constraint, variables: set[str]) -> Constraint:
    dropped = tuple(constraint.axes.index(name) for name in constraint.variables if name not in variables)
    return replace(
        constraint,
        variables=tuple(name for name in constraint.variables if name in variables),
        groups=tuple(groups for axis, groups in enumerate(constraint.groups) if axis not in dropped),
        table=constraint.table.sum(axis=dropped),
    )
