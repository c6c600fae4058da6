"""The split outcome special case (Reid, Parnell and Morlan, equations 6 to 9).

One of A's m outcomes turns out to be k. The case holds for a table if its numbers for the other outcomes stand.

In A's own table the expert gives k-1 shares of the old entry for a row, in place of m+k-2 probabilities. In the
table of a child with p outcomes the rows for the unsplit outcomes stand, so k(p-1) numbers are asked for each
combination of its other parents, in place of (m+k-1)(p-1).
"""

from elicitation.core.open_tables import Mask, TableChange
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Worksheet
from networks.core.node import Array, Indices


def own_rows(old: Array, parts: Indices, shares: Array, rest: Array) -> Array:
    """A's rows, from old rows in which each part holds the whole entry. `rest` is the last part's share."""
    rows = old.copy()  # equation 8
    rows[:, parts[:-1]] *= shares  # equation 9, so that the parts sum to the whole (equation 7)
    rows[:, parts[-1]] *= rest
    return rows


def forced(old: Array, parts: Indices) -> Mask:
    """The rows of A that need no question, since every share of nothing is nothing."""
    return old[:, parts[0]] == 0


def asked_of_child(parts: Mask) -> Mask:
    """The outcomes of A for which a child's rows are asked. The others keep their rows."""
    return parts


def statement(terms: Terms) -> str:
    """Equations 6 and 7 in words for A's own table. For a child's, that its other rows stand."""
    if not terms.is_own:
        return terms.old_rows_stand
    return f"In {terms.table}, {terms.all_new} are together as common as {terms.whole} was. Nothing else changes."


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    return []
