"""The three special cases of Reid, Parnell and Morlan, under which a changed table keeps its old numbers.

Each module gives the paper's equations, and the statement by which an expert confirms that they hold.
`open_tables.SPECIAL_CASES` says which kind of change each is for.
"""

from elicitation.core.questions.confirmable import Confirmable
from elicitation.core.special_cases import assumed_constant, ignored_outcome, split_outcome

PAPERS_CASES: dict[str, Confirmable] = {
    "ignored_outcome": ignored_outcome,
    "split_outcome": split_outcome,
    "assumed_constant": assumed_constant,
}
