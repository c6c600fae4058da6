"""The endpoint that gives an expert a spreadsheet to fill in, and reads a filled one."""

from rest_framework.parsers import MultiPartParser

from elicitation.assignments.services.confirmations import own_plan
from elicitation.assignments.services.wording import Words
from elicitation.experts.api.access import ExpertView
from elicitation.experts.api.questions import AskAgain, ask_again
from elicitation.experts.services import grids, save_answers, spreadsheets
from groundwork.api import Download, Exact, Filled, Flag, Input, Reply, Upload, optional
from groundwork.api.bodies import JSONParser
from groundwork.downloads import download
from groundwork.errors import Error
from jobs.models import Job
from networks.core.spreadsheets import MEDIA_TYPES, Unit


class WhichSheet(Input):
    question: Filled
    """Any question of the table and the form that the rows are for."""


class FilledSheet(WhichSheet):
    text: Exact = optional()
    """Pasted cells, in place of `file`."""
    file: Upload = optional()
    """CSV or XLSX."""
    percentages: Flag = False
    """Bare numbers are out of 100, where the sheet does not show it."""
    counts: Flag = False
    """Bare numbers are counts, out of each row's total."""


class SheetAnswer(Reply):
    question: str
    numbers: list[float]


class SheetAnswers(Reply):
    answers: list[SheetAnswer]
    notes: list[str]


class Sheet(ExpertView):
    parser_classes = [MultiPartParser, JSONParser]

    def get(self, query: WhichSheet) -> Download:
        """A CSV file with a row for each question, to fill in and post."""
        grid = self._grid(query.question)
        return download(spreadsheets.empty_sheet(grid), grid.filename, MEDIA_TYPES["csv"])

    def post(self, body: FilledSheet, wait: bool) -> SheetAnswers | AskAgain:
        """Reads rows from a spreadsheet, and saves nothing. To save them, post the `answers` that come back.

        With `Prefer: respond-async`, a long one is read in the background. Send the same again while the answer is 202.
        """
        if bool(body.text) == bool(body.file):
            raise Error('Send either "text" or "file".')
        if body.percentages and body.counts:
            raise Error('Set "percentages" or "counts", but not both.')
        grid, words = self._grid(body.question), Words(self.assignment.change, own_plan(self.assignment))
        unit = Unit.COUNTS if body.counts else Unit.PERCENTAGES if body.percentages else Unit.PROBABILITIES
        reading = spreadsheets.read_now_or_later(
            self.assignment, grid, words, body.text or body.file.read(), unit, wait
        )
        if isinstance(reading, Job):
            if reading.is_active:
                return ask_again(reading)
            reading = spreadsheets.result_of(reading)
        answers = [SheetAnswer(question=key, numbers=numbers) for key, numbers in reading.answers.items()]
        return SheetAnswers(answers=answers, notes=reading.notes)

    def _grid(self, question: str) -> grids.Grid:
        save_answers.require_prepared(self.assignment)
        return grids.grid_of(self.assignment, own_plan(self.assignment), question)
