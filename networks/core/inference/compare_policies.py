"""Where a change to an influence diagram alters its best policy.

Nodes and outcomes are matched by their keys, so renaming and reordering alter nothing. The two policies may look at
different observations, so they are compared in each situation over the observations of both.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from networks.core.inference.best_policy import Solution
from networks.core.inference.posterior import joints


class PolicyChange(NamedTuple):
    decision: str
    given: dict[str, str]
    before: tuple[str, ...]
    """Empty if the situation or the decision is new. Several if the choice turned on a node that is gone."""
    after: str
    probability: float
    """Of the situation, under the new policy."""


def policy_changes(before: Solution, after: Solution) -> list[PolicyChange]:
    """The situations that the new policy meets and in which the old choice is not a best one, the likeliest first."""
    return [
        change
        for decision in after.policies
        for change in sorted(_changes(before, after, decision), key=lambda change: -change.probability)
    ]


def _changes(before: Solution, after: Solution, decision: str) -> Iterator[PolicyChange]:
    network, policy = after.network, after.policies[decision]
    node = network[decision]
    old = before.network.by_key.get(node.key)
    old_keys = [before.network[name].key for name in old.parents] if old else []
    still_there = [network.by_key[key].name for key in old_keys if key in network.by_key]
    scope = tuple(dict.fromkeys([*policy.observations, *still_there]))
    reach, choices = joints(network, [scope], {})[0], policy.choices
    for cell in map(tuple, np.argwhere(reach)):
        situation = [(network[name], i) for name, i in zip(scope, cell, strict=True)]
        chosen = _chosen(before, node.key, {seen.key: seen.outcome_keys[i] for seen, i in situation})
        row = cell[: len(policy.observations)]
        best = {key for key, is_best in zip(node.outcome_keys, policy.best[row], strict=True) if is_best}
        if not chosen or not best.issuperset(chosen):
            given = {seen.name: seen.outcomes[i] for seen, i in situation}
            yield PolicyChange(decision, given, tuple(chosen.values()), node.outcomes[choices[row]], float(reach[cell]))


def _chosen(solution: Solution, key: str, situation: Mapping[str, str]) -> dict[str, str]:
    """The keys and names of the outcomes that a decision takes in a situation, which is given in keys."""
    node = solution.network.by_key.get(key)
    if node is None or node.name not in solution.policies:
        return {}
    index: list[int | slice] = []
    for seen in map(solution.network.__getitem__, node.parents):
        if seen.key not in situation:
            index.append(slice(None))
        elif situation[seen.key] in seen.outcome_keys:
            index.append(seen.outcome_keys.index(situation[seen.key]))
        else:
            return {}
    rows = solution.policies[node.name].best[tuple(index)].reshape(-1, node.width)
    return {node.outcome_keys[i]: node.outcomes[i] for i in np.unique(rows[rows.any(axis=1)].argmax(axis=1))}
