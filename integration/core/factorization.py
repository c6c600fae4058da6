"""Split a constraint along its own independences.

By the chain rule, R is the product of each variable given the earlier ones. Each factor keeps only the earlier
variables that matter to it, and is stated as R's marginal over what it keeps. Meeting the parts need not meet
the whole, since the network may link variables that R keeps apart, so the caller checks the whole.
"""

from dataclasses import replace

import numpy as np

from integration.core.incident import Independences
from networks.core.constraint import Constraint
from networks.core.network import Network


def factors_of(network: Network, constraint: Constraint) -> list[Constraint]:
    """The parts keep the constraint's name and its conditions."""
    stated = Independences(np.nan_to_num(constraint.table), constraint.axes)
    order = sorted(constraint.variables, key=lambda name: (len(network.ancestors([name])), network[name].key))
    families = []
    for position, name in enumerate(order):
        kept = set(order[:position])
        for earlier in order[:position]:
            if stated.holds(name, earlier, [*constraint.given, *kept - {earlier}]):
                kept.remove(earlier)
        families.append(kept | {name})
    return [_marginal(constraint, family) for family in families if not any(family < other for other in families)]


def _marginal(constraint: Constraint, variables: set[str]) -> Constraint:
    dropped = tuple(constraint.axes.index(name) for name in constraint.variables if name not in variables)
    return replace(
        constraint,
        variables=tuple(name for name in constraint.variables if name in variables),
        groups=tuple(groups for axis, groups in enumerate(constraint.groups) if axis not in dropped),
        table=constraint.table.sum(axis=dropped),
    )
