"""Accepted constraints stay with the network, so they follow its changes.

A split outcome's parts together take over its cells. New outcomes are left out, so it speaks of the old ones, which
needs no step here: outcomes in no group are conditioned away. A merge adds its cells. A constraint that cannot
follow is only marked, since a later operation may restate or retire it.
"""

from dataclasses import replace

import numpy as np

from elicitation.core.draft import Draft
from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.constraint import Constraint
from networks.core.constraint_json import singletons
from networks.core.node import Node


def follow(draft: Draft, old: Node, new: Node | None) -> None:
    """Carry the constraints on `old` over to what it has become, which is nothing if it was removed."""
    if new and (new.outcomes, new.outcome_keys) == (old.outcomes, old.outcome_keys):
        return
    for name, constraint in draft.constraints.items():
        if old.name in constraint.axes and name not in draft.broken:
            try:
                draft.constraints[name] = _followed(draft, constraint, old, new)
            except Error as error:
                draft.broken[name] = f"operation {draft.operation + 1} {error}"


def _followed(draft: Draft, constraint: Constraint, old: Node, new: Node | None) -> Constraint:
    if new is None:
        raise Error(f'removes its node "{old.name}"')
    axis = constraint.axes.index(old.name)
    grouped = constraint.membership(old) > 0
    heirs = np.array([draft.successors(new, [key]) for key in old.outcome_keys])
    if (lost := grouped.any(axis=0) & ~heirs.any(axis=1)).any():
        raise Error(f'removes the outcome {quoted(np.array(old.outcomes)[lost])} of "{old.name}"')
    members = grouped @ heirs
    if (members & heirs[~grouped.any(axis=0)].any(axis=0)).any():
        raise Error(f'merges an outcome of "{old.name}" that it covers with one that it leaves out')

    joined = np.unique(members @ members.T, axis=0)[::-1]  # groups that now share an outcome become one
    if constraint.groups[axis] == singletons(old):
        joined = joined[np.argsort((joined @ members).argmax(axis=1))]
    if len(joined) < len(members) and old.name in constraint.given:
        raise Error(f'merges outcomes of "{old.name}" that it is conditioned on')
    table = np.stack([constraint.table.compress(groups, axis).sum(axis) for groups in joined], axis)
    table.flags.writeable = False
    groups = list(constraint.groups)
    groups[axis] = tuple(tuple(new.outcomes[i] for i in np.flatnonzero(group)) for group in joined @ members)
    return replace(constraint, groups=tuple(groups), table=table)
