"""The interface that special cases and shortcuts share: a statement for the expert to confirm, and choices to make."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from elicitation.core.open_tables import Cause, Mask, TableChange
from elicitation.core.questions.worksheet import Worksheet
from networks.core.node import Node


class Parameter(NamedTuple):
    """Something that the expert chooses in confirming a case: an outcome of `node`, or without a node, parents.

    Its key in a confirmation's JSON follows from what it is. One outcome goes in `outcome` if it is of the node that
    changed, and otherwise in `off`. Several outcomes go in `nearest`, and parents in `parents`.
    """

    prompt: str
    """The words that ask for it. `{node}` stands for the node's title."""
    node: Node | None
    allowed: Mask
    """Which of the node's outcomes, or of the table's parents, may be chosen."""
    many: bool = False
    """Whether several may be chosen: at least one outcome, or any number of parents."""
    defaults_to_last: bool = False
    """Whether a confirmation in JSON may leave it out, to mean the last outcome that is allowed."""
    has_an_answer: bool = True
    """Whether the prompt makes sense for these outcomes. If not, only a program can confirm the case."""


@dataclass(frozen=True)
class Terms:
    """The words from which a statement is made. Nodes go by their titles, and outcomes are in quotation marks."""

    cause: Cause
    is_own: bool
    """Whether the node that changed is the table's own, and not one of its parents."""
    subject: str
    """What the network counts, such as "patients"."""
    table: str
    about: str
    """The node that changed."""
    parents: str
    any_new: str
    """The new outcomes or the parts of a split, joined by "or". A new parent has none."""
    all_new: str
    """The same, joined by "and"."""
    any_old: str
    whole: str
    """The outcome that was split."""

    @property
    def in_new_rows(self) -> str:
        """The opening of a sentence about the rows that a change to a parent adds."""
        if self.any_new:
            return f"Where {self.about} is {self.any_new}"
        return f"With the kinds of {self.about} that need new figures"

    @property
    def old_rows_stand(self) -> str:
        """The statement that a child keeps its rows for the outcomes that did not change."""
        among = f"For {self.subject} where {self.about} is {self.any_old}"
        return f"{among}, the existing figures for {self.table} are still right."


class Confirmable(Protocol):
    """A special case or a shortcut. Each is a module with these functions."""

    def parameters(self, worksheet: Worksheet, change: TableChange) -> Sequence[Parameter]:
        """What the expert has to choose in confirming it."""

    def statement(self, terms: Terms) -> str:
        """The sentence that the expert agrees to, with no notation."""
