"""Matches the outcomes of two versions of a network, so that one finding or conclusion can be put to both.

An outcome that both have is matched by its key. One that was split is matched with all its parts, and outcomes that
were merged with their union. An outcome that is simply new, or was removed, has no match.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from groundwork.public_shape import PublicShape
from groundwork.wording import listed
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.core.node import Node

Outcome = str | list[str]
"""The name of an outcome, or a list where any of several is meant, as after a split."""


class Match(NamedTuple):
    """Outcomes of one node that mean the same in two versions."""

    key: str
    outcomes: tuple[tuple[int, ...], tuple[int, ...]]
    """Their indices before and after."""
    is_presumed: bool = False
    """Whether they are matched only because they are what is left on each side."""


class Query(PublicShape):
    """An outcome of a node, given some evidence."""

    evidence: dict[str, Outcome]
    node: str
    outcome: Outcome


class Conclusion(Query):
    """A query that both versions can answer, in the names of the later one."""

    earlier: Query
    """The same in the names of the earlier version."""
    label: str
    """The node and the outcome, in titles."""
    given: list[str]
    """The findings, in titles."""


def matching(before: Network, after: Network, lineage: Lineage) -> dict[str, list[Match]]:
    """The matches of each node that has any, by key."""
    return {key: matches for key in after.by_key if (matches := matches_of(key, before, after, lineage))}


def matches_of(key: str, before: Network, after: Network, lineage: Lineage) -> list[Match]:
    """A node has matches if it has outcomes and is of one kind in both versions. Added nodes have none."""
    old, new = before.by_key.get(key), after.by_key.get(key)
    if not (old and new and old.kind is new.kind) or new.name in after.observed or old.name in before.observed:
        return []
    if has_same_outcomes(old, new, lineage):
        return [Match(key, ((i,), (i,))) for i in range(len(new.outcomes))]
    return _matches(old, new, lineage)


def has_same_outcomes(old: Node, new: Node, lineage: Lineage) -> bool:
    """Whether each outcome of one version of a node matches the outcome in the same place in the other."""
    return old.outcome_keys == new.outcome_keys and new.key not in lineage.reshaped


def _matches(old: Node, new: Node, lineage: Lineage) -> list[Match]:
    groups: list[tuple[set[int], set[int]]] = []
    for i, key in enumerate(old.outcome_keys):
        then, now = {i}, set(np.flatnonzero(lineage.successors(new, [key])).tolist())
        for group in [group for group in groups if group[1] & now]:
            groups.remove(group)
            then, now = then | group[0], now | group[1]
        groups.append((then, now))
    found = [Match(new.key, (tuple(sorted(then)), tuple(sorted(now)))) for then, now in groups if now]
    # A file or a revert does not say how outcomes were split or merged, so those without a history are taken as one.
    taken = {i for _, now in groups for i in now}
    gone = tuple(i for then, now in groups if not now for i in then)
    came = tuple(i for i, key in enumerate(new.outcome_keys) if i not in taken and (new.key, key) not in lineage.made)
    return [*found, Match(new.key, (gone, came), is_presumed=True)] if gone and came else found


def conclusion(before: Network, after: Network, target: Match, findings: Sequence[Match]) -> Conclusion:
    """Put a target and findings into the names of both versions, and into words."""

    def query(side: int, network: Network) -> Query:
        named = [(network.by_key[match.key], match.outcomes[side]) for match in (target, *findings)]
        (node, outcome), *evidence = ((node.name, outcome_of(node, indices)) for node, indices in named)
        return Query(evidence=dict(evidence), node=node, outcome=outcome)

    label, *given = (in_words(after.by_key[match.key], match.outcomes[1]) for match in (target, *findings))
    return Conclusion(**dict(query(1, after)), earlier=query(0, before), label=label, given=given)


def outcome_of(node: Node, indices: Sequence[int]) -> Outcome:
    return node.outcomes[indices[0]] if len(indices) == 1 else [node.outcomes[i] for i in indices]


def in_words(node: Node, indices: Sequence[int]) -> str:
    return f"{node.label} = {listed((node.outcome_labels[i] for i in indices), 'or')}"
