"""The consequences of a proposal as they are stored for reviewers, so that no page has to work them out."""

from elicitation.changes.services.learning import LearnedSet
from elicitation.core.comparison.consequences import Consequences
from elicitation.panels.services.agreement import Bound
from elicitation.panels.services.pooled_estimates import EstimatedTable
from elicitation.panels.services.reversals import ReversedRow
from groundwork.shapes import Shape
from groundwork.wording import counted, listed


class OperationLoss(Shape):
    """What an inexact operation, such as removing an arc, loses."""

    operation: int
    bits: float | None
    """The I-divergence, or nothing where it depends on a policy or on numbers that were not assessed."""
    words: str


class ProposalConsequences(Consequences):
    losses: list[OperationLoss]
    bounds: list[Bound]
    """The most by which the fillers for unanswered questions could move a probability. Empty if there are none."""
    stopped_early: bool = False
    """Whether questions were left unasked. A filler that is accepted for "I don't know" is no early stop."""
    estimates: list[EstimatedTable] = []
    """The changed tables that hold estimated rows."""
    estimate_bounds: list[Bound] = []
    """The most by which the rows that this request estimates could move a probability, where that can be proved."""
    reversals: list[ReversedRow] = []
    """The first twenty rows that go against the direction of an influence."""
    learning: list[LearnedSet] = []
    """What each `learn` operation did."""

    @property
    def to_acknowledge(self) -> str:
        """In sentences, what a reviewer has to acknowledge before the merge. Empty if there is nothing."""
        sentences = []
        if self.impossible:
            first, *others = self.impossible
            given = f" given {listed(first.given)}" if first.given else ""
            more = f", and {counted(len(others), 'more case')}" if others else ""
            sentences.append(f"The change rules out {first.label}{given}{more}.")
        if self.impossible_unchecked:
            sentences.append("The change may rule something out, since that could not be checked.")
        if self.moved_answers:
            sentences.append(f"The fit moves {counted(len(self.moved_answers), 'answer')} that experts gave.")
        return " ".join(sentences)
