"""Questions of one form about one table make a grid, whose rows can also come from a spreadsheet."""

from dataclasses import dataclass, replace

from django.db.models import QuerySet

from elicitation.answering.asking import questions_of
from elicitation.answering.entries import from_parts
from elicitation.answering.models import Assignment, Question
from elicitation.core.plan import Plan
from elicitation.core.questions import Block, Form
from elicitation.core.questions import Question as QuestionValue
from groundwork.errors import Error
from groundwork.wording import counted
from networks.core.node import Node
from networks.core.spreadsheets import UTILITY, Unit, read_cells, read_rows, write_csv

REST = "anything else"


@dataclass(frozen=True)
class Grid:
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


@dataclass(frozen=True)
class Reading:
    answers: list[tuple[Question, list[float]]]
    notes: list[str]


def grids(assignment: Assignment, plan: Plan) -> list[Grid]:
    only, questionnaire = set(assignment.only), plan.questionnaire
    return [
        Grid(
            block,
            block.questions([0])[0],
            questions_of(assignment).filter(place__range=(start, start + len(block) - 1)).order_by("place"),
        )
        for block, start in zip(questionnaire.blocks, questionnaire.starts.tolist(), strict=False)
        if assignment.covers(block.node.key) and not (only and only.isdisjoint(block.ids))
    ]


def grid_of(assignment: Assignment, plan: Plan, question: str) -> Grid:
    """The one that holds this question."""
    block = plan.questionnaire.place(question)[0]
    grid = next((grid for grid in grids(assignment, plan) if grid.block is block), None)
    if grid is None:
        raise Error(f"This assignment has no question {question}.")
    return grid


def empty_sheet(grid: Grid) -> bytes:
    """A CSV file with a row for each question, to fill in and bring back."""
    headings = grid.columns.outcomes or (grid.block.node.name,)
    rows = [[*question.value.given.values(), *[None] * len(headings)] for question in grid.questions]
    return write_csv([[*(parent.name for parent in grid.parents), *headings], *rows])


def read_sheet(grid: Grid, data: bytes | str, unit: Unit) -> Reading:
    """Nothing is saved. A row may leave any one of its cells empty, to be worked out."""
    columns = grid.columns
    reading = read_rows(read_cells(data), columns, grid.parents, unit)
    answers = []
    for question in grid.questions:
        asked = question.value
        if row := reading.rows.get(tuple(asked.given.values())):
            answers.append((question, from_parts(asked, [row.get(name) for name in columns.outcomes or [UTILITY]])))
    if not answers:
        raise Error("None of the spreadsheet's rows is one that is asked here.")
    notes = list(reading.notes)
    if skipped := len(reading.rows) - len(answers):
        notes.append(f"Left out, since nobody asks for them here: {counted(skipped, 'row')}.")
    if replaced := sum(question.answer_id is not None for question, _ in answers):
        notes.append(f"Saving them replaces {counted(replaced, 'earlier answer')}.")
    return Reading(answers, notes)
