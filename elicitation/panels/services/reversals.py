"""Finds the answers that go against the direction of an influence, such as a best case answered as the worst.

They are shown to the expert and to the engineer for a second look. Nothing is refused, since tables have exceptions.
"""

from collections.abc import Iterator

from elicitation.assignments.services.gather_answers import numbers_in
from elicitation.core.plan import Plan
from elicitation.core.questions.answers import Answers
from elicitation.panels.services.agreement import Agreement
from elicitation.panels.services.provenance import questions_behind
from groundwork.shapes import Shape
from networks.core.directions import rows_against_direction


class ReversedRow(Shape):
    """A row that goes against the stated or evident direction of an influence."""

    table: str
    words: str
    question: str | None = None
    """The question to answer again, unless the row was stated in an operation."""
    expert: str | None = None
    """In a panel's list, who gave the answer."""


def reversed_answers(plan: Plan, answers: Answers, expert: str | None = None) -> Iterator[ReversedRow]:
    """The reversals in one expert's tables. Those among rows that were kept are left out."""
    answered = {plan.questionnaire.place(key)[0].node.name for key in answers}
    network = plan.filled(answers) if answered else plan.working_copy.network
    for name in filter(answered.__contains__, plan.worksheets):
        for found in rows_against_direction(network, name):
            behind = (key for row in (found.row, found.other) for key in questions_behind(plan, name, row))
            if question := next(filter(answers.__contains__, behind), None):
                yield ReversedRow(table=name, words=found.words, question=question, expert=expert)


def reversed_in_panel(agreement: Agreement) -> Iterator[ReversedRow]:
    """The reversals of each expert in turn. Pooling would hide one expert's slip among the others' answers."""
    for expert, own in agreement.pool.gathered.items():
        yield from reversed_answers(agreement.plan, numbers_in(own), agreement.names[expert])
