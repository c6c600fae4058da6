"""The input of one attempt to fit: the source network, the constraints, and how exactly to meet them."""

from collections.abc import Sequence
from dataclasses import dataclass

from integration.core.methods import Method
from integration.core.progress import Tracker
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint
from networks.core.network import Network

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
