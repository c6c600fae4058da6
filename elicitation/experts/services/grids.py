"""Groups an assignment's questions into grids, so that an expert can answer a whole table row by row."""

from dataclasses import dataclass, replace

from django.db.models import QuerySet

from elicitation.assignments.models import Assignment, Question
from elicitation.assignments.services.question_queue import questions_of
from elicitation.core.plan import Plan
from elicitation.core.questions.blocks import Block, Form
from elicitation.core.questions.blocks import Question as QuestionValue
from elicitation.core.questions.worksheet import Worksheet
from groundwork.errors import Error
from networks.core.node import Node

REST = "anything else"


@dataclass(frozen=True)
class Grid:
    """An assignment's questions of one form about one table."""

    worksheet: Worksheet
    block: Block
    first: QuestionValue
    questions: QuerySet[Question]

    @property
    def parents(self) -> list[Node]:
        return [self.block.parents[axis] for axis in self.block.axes]

    @property
    def filename(self) -> str:
        return f"{self.block.node.name}.csv"

    @property
    def columns(self) -> Node:
        """The table's node, with the parts of the grid's questions as its outcomes."""
        first = self.first
        if first.form is Form.UTILITY:
            return self.block.node
        is_lumped = first.form is Form.NEW_OUTCOMES
        names = (*first.outcomes, *([REST] if is_lumped else first.remainder))
        titles = (*first.outcome_labels, *([REST] if is_lumped else first.remainder_labels))
        return replace(self.block.node, outcomes=names, outcome_keys=names, outcome_titles=titles)


def grids(assignment: Assignment, plan: Plan) -> list[Grid]:
    """All the assignment's grids. A table has several if its rows ask for different outcomes."""
    only, questionnaire = set(assignment.only), plan.questionnaire
    return [
        Grid(
            plan.worksheets[block.node.name],
            block,
            block.questions([0])[0],
            questions_of(assignment).filter(place__range=(start, start + len(block) - 1)).order_by("place"),
        )
        for block, start in zip(questionnaire.blocks, questionnaire.starts.tolist(), strict=False)
        if assignment.covers(block.node.key) and not (only and only.isdisjoint(block.ids))
    ]


def grid_of(assignment: Assignment, plan: Plan, question: str) -> Grid:
    """The grid that holds the question with this id."""
    block = plan.questionnaire.place(question)[0]
    grid = next((grid for grid in grids(assignment, plan) if grid.block is block), None)
    if grid is None:
        raise Error(f"This assignment has no question {question}.")
    return grid
