"""The ignored outcome special case (Reid, Parnell and Morlan, equations 1 to 5).

A has m outcomes and gains k. The case holds for a table if its old numbers were right *given that none of the new
outcomes occurs*.

In A's own table the expert gives the k new probabilities of a row, in place of m+k-1, and the old entries share
what is left. In the table of a child with p outcomes the rows for the old outcomes stand, so k(p-1) numbers are
asked for each combination of its other parents, in place of (m+k)(p-1).
"""

from elicitation.core.open_tables import Mask, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Worksheet
from networks.core.node import Array, Indices


def own_rows(old: Array, new: Indices, probabilities: Array, rest: Array) -> Array:
    """A's rows. `rest` is the paper's λ: one minus the sum of the new probabilities (equation 3)."""
    rows = rest[:, None] * old  # equation 2
    rows[:, new] = probabilities
    return rows


def asked_of_child(new: Mask) -> Mask:
    """The outcomes of A for which a child's rows are asked. The others keep their rows (equation 5)."""
    return new


def statement(terms: Terms) -> str:
    """Equation 1 in words for A's own table, and equation 5 for a child's."""
    if not terms.is_own:
        return terms.old_rows_stand
    aside = f"Leaving aside {terms.subject} where {terms.about} is {terms.any_new}"
    return f"{aside}, the existing figures for {terms.table} are still right."


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    return []
