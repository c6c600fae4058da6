"""What the proposing job keeps for reviewers, so that no page has to work it out."""

from elicitation.answering.agreement import Bound
from elicitation.core.consequences import Consequences
from groundwork.shapes import Shape


class OperationLoss(Shape):
    operation: int
    bits: float | None
    """The I-divergence, or nothing where it depends on a policy or on numbers that were not assessed."""
    words: str


class Findings(Consequences):
    losses: list[OperationLoss]
    bounds: list[Bound]
    """Empty unless the asking was stopped early."""
