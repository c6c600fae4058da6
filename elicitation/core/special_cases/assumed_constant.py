"""The assumed constant outcome special case (Reid, Parnell and Morlan, equation 10).

B gains a parent A with k outcomes, through a new node or a new arc. The case holds if B's old table was assessed
with A silently taken to be at one outcome a0:

    P(B | A = a0, other parents, new information) = P(B | other parents, old information)

The old table then becomes the rows for a0, so (k-1)(p-1) numbers are asked for each combination of the other
parents, in place of k(p-1). A new node's own table has no old numbers, and is asked in full.
"""

import numpy as np

from elicitation.core.open_tables import Mask, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Worksheet


def asked_of_child(outcomes: int, constant: int) -> Mask:
    """The outcomes of A for which B's rows are asked."""
    return np.arange(outcomes) != constant


def statement(terms: Terms) -> str:
    """Equation 10 in words."""
    ignored = f"The existing figures for {terms.table} ignored {terms.about}."
    return f"{ignored} They are right for {terms.subject} of one kind."


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    """The outcome a0."""
    parent = worksheet.about(change)
    return [Parameter("For those where {node} is…", parent, np.ones(parent.width, bool))]
