"""The record of how outcomes were split and merged, which saved cases, constraints and rebases all follow.

A rename or a new order leaves an outcome's key alone, so neither needs a record. A split or a merge makes outcomes
with new keys, and two networks alone cannot tell which of the old outcomes those stand for.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.node import Node

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Lineage:
    """For each outcome that a split or a merge made, the older outcomes that it stands for."""

    made: Mapping[tuple[str, str], frozenset[str]] = field(default_factory=dict)
    """For the keys of a node and of a new outcome, the keys of all the outcomes that it stands for, wholly or in part.

    An outcome that is not listed stands for itself.
    """

    @cached_property
    def reshaped(self) -> set[str]:
        """The keys of the nodes that have such outcomes."""
        return {node for node, _ in self.made}

    def sources(self, node: str, outcomes: Iterable[str]) -> frozenset[str]:
        """The keys of the outcomes that these outcomes of a node stand for."""
        return frozenset().union(*(self.made.get((node, key), (key,)) for key in outcomes))

    def with_outcomes(self, node: str, new: Iterable[str], replaced: Iterable[str]) -> "Lineage":
        """The lineage after the outcomes `new` have taken the place of the outcomes `replaced`, if any."""
        sources = self.sources(node, replaced)
        return Lineage({**self.made, **{(node, key): sources | {key} for key in new}})

    def then(self, later: "Lineage") -> "Lineage":
        """This lineage followed by that of a later change request, which may give an old key to a new outcome."""
        return Lineage(
            {
                **self.made,
                **{
                    (node, key): self.sources(node, (old for old in sources if (node, old) not in later.made))
                    for (node, key), sources in later.made.items()
                },
            }
        )

    def successors(self, node: Node, outcomes: Iterable[str]) -> Mask:
        """Which of a node's outcomes are, or took the place of, the outcomes with these keys."""
        wanted = set(outcomes)
        return np.array([not wanted.isdisjoint(self.made.get((node.key, k), (k,))) for k in node.outcome_keys], bool)

    def carry(self, old: Node, new: Node, groups: Mask) -> Mask:
        """Turn groups of a node's old outcomes into groups of its new ones. Both have the shape (groups, outcomes).

        A split outcome stands for all its parts. Groups whose outcomes were merged come to share one. It is an error
        if a group loses an outcome, or takes in one that was in no group.
        """
        heirs = np.array([self.successors(new, [key]) for key in old.outcome_keys])
        covered = np.asarray(groups.any(axis=0))
        if lost := quoted(compress(old.outcomes, covered & ~heirs.any(axis=1))):
            raise Error(f'"{new.name}" no longer has {lost} among its outcomes.')
        mixed = heirs @ (heirs[covered].any(axis=0) & heirs[~covered].any(axis=0))
        if mixed.any():
            meant, others = (quoted(compress(old.outcomes, mixed & side)) for side in (covered, ~covered))
            raise Error(f'In "{new.name}", {meant} can no longer be told from {others}: they are merged.')
        return groups @ heirs
