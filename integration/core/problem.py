"""The input of one attempt to fit: the source network, the constraints, and how exactly to meet them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from integration.core.methods import Method
from integration.core.progress import Tracker
from integration.core.studies.pooling import Pool
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint
from networks.core.network import Network
from networks.core.node import Array

ENOUGH = 0.9999 * TOLERANCE
"""Short of the tolerance, so that any other way of computing the result finds it met too."""
AIM = ENOUGH / 2
"""A fit goes on until its residual is within its aim, and settles for twice that."""
FINE_AIM = TOLERANCE / 100
"""For constraints that are fitted in place of the stated ones."""


@dataclass(frozen=True)
class Problem:
    source: Network
    method: Method
    stated: Sequence[IndexedConstraint]
    """The constraints by which the result is judged."""
    constraints: Sequence[IndexedConstraint]
    """The constraints that are fitted: the stated ones, or easier ones that imply them."""
    tracker: Tracker
    aim: float = AIM
    is_patient: bool = True
    """Whether to go on fitting likelihoods while progress is slow."""
    notes: tuple[str, ...] = ()
    """Sentences for the report about what did not go straight."""
    pools: Mapping[str, Pool] = field(default_factory=dict)
    """The studies behind each constraint that is a pooled table, by its name."""

    def of(self, constraints: Sequence[IndexedConstraint]) -> Self:
        """The same problem with other constraints."""
        return replace(self, stated=constraints, constraints=constraints)

    def names_behind(self, name: str) -> list[str]:
        """The names of the studies in a pooled table, or else the constraint's own."""
        return self.pools[name].names if name in self.pools else [name]

    def counts_behind(self, pooled: IndexedConstraint) -> Array:
        """The studies' cases in each stated cell of a pooled table."""
        return self.pools[pooled.name].total.counts[pooled.stated_rows]
