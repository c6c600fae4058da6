"""Split a constraint along its own independences.

By the chain rule, R is the product of each variable given the earlier ones. Each factor keeps only the earlier
variables that matter to it, and is stated as R's marginal over what it keeps. Meeting the parts need not meet
the whole, since the network may link variables that R keeps apart, so the caller checks the whole.
"""

from dataclasses import replace

import numpy as np

from integration.core.incident import dependent
from networks.core.constraint import Constraint
from networks.core.network import Network


def factors_of(network: Network, constraint: Constraint) -> list[Constraint]:
    """The parts keep the constraint's name and its conditions."""
    given = list(range(len(constraint.given)))
    table = np.nan_to_num(constraint.table)
    depth = {name: (len(network.ancestors([name])), network[name].key) for name in constraint.variables}
    order = [constraint.axes.index(name) for name in sorted(depth, key=depth.__getitem__)]
    families = []
    for position, axis in enumerate(order):
        kept = set(order[:position])
        for earlier in order[:position]:
            if not dependent(table, axis, earlier, [*given, *kept - {earlier}]):
                kept.remove(earlier)
        families.append(kept | {axis})
    largest = [family for family in families if not any(family < other for other in families)]
    return [_marginal(constraint, [*given, *sorted(family)]) for family in largest]


def _marginal(constraint: Constraint, axes: list[int]) -> Constraint:
    return replace(
        constraint,
        variables=tuple(constraint.axes[axis] for axis in axes[len(constraint.given) :]),
        groups=tuple(constraint.groups[axis] for axis in axes),
        table=constraint.table.sum(axis=tuple(set(range(len(constraint.axes))) - set(axes))),
    )
