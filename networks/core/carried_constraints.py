"""Rewrites a constraint after its nodes or their outcomes have changed, so that it goes on saying the same thing.

It follows renames and new orders. A split outcome's parts together take over its cells, and a merge adds cells. New
outcomes are in none of its groups, so it goes on speaking of the old ones.
"""

from dataclasses import replace
from itertools import compress

import numpy as np

from groundwork.errors import Error
from networks.core.constraint import Constraint
from networks.core.constraint_json import singletons
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.core.node import Node


def carried_constraint(constraint: Constraint, before: Network, after: Network, lineage: Lineage) -> Constraint:
    """Rewrite a constraint on `before` for `after`. It is the very same object if none of its nodes has changed."""
    names = {}
    for old in map(before.source.__getitem__, constraint.axes):
        if not (new := after.source.by_key.get(old.key)):
            raise Error(f'The node "{old.name}" has been removed.')
        constraint, names[old.name] = _with_outcomes_of(constraint, old, new, lineage), new.name
    if constraint.axes == tuple(names.values()):
        return constraint
    variables, given = (tuple(names[name] for name in axes) for axes in (constraint.variables, constraint.given))
    return replace(constraint, variables=variables, given=given)


def _with_outcomes_of(constraint: Constraint, old: Node, new: Node, lineage: Lineage) -> Constraint:
    if (new.outcomes, new.outcome_keys) == (old.outcomes, old.outcome_keys):
        return constraint
    axis = constraint.axes.index(old.name)
    members = lineage.carry(old, new, constraint.membership(old) > 0)
    joined = np.unique(members @ members.T, axis=0)[::-1]  # groups that now share an outcome become one
    if (joined.sum(axis=0) > 1).any():
        raise Error(f'Outcomes of "{new.name}" have been merged and split again across its groups.')
    if constraint.groups[axis] == singletons(old):
        joined = joined[np.argsort((joined @ members).argmax(axis=1))]
    if len(joined) < len(members) and old.name in constraint.given:
        raise Error(f'Outcomes of "{new.name}" that it is conditioned on have been merged.')
    return constraint.regrouped(
        axis,
        tuple(tuple(compress(new.outcomes, group)) for group in joined @ members),
        lambda table: np.stack([table.compress(groups, axis).sum(axis) for groups in joined], axis),
    )
