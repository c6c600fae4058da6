"""The endpoint that reads a spreadsheet as a constraint."""

from typing import Annotated, Any

from rest_framework.parsers import MultiPartParser

from groundwork.api import Filled, Flag, Input, Reply, Title, Upload, as_is, optional
from integration.api.constraints import ConstraintsView
from integration.services.sheets import read_now_or_later
from integration.tasks import READ_SHEET
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.core.constraint_json import ConstraintShape
from networks.core.spreadsheets import Unit
from networks.services.load_version import load


class ConstraintSheet(Input):
    file: Upload
    """CSV or XLSX."""
    name: Title
    given: list[Filled] = []
    """By default, as the headings or sums say. For counts, the nodes whose totals were fixed by design."""
    joint: Flag = False
    """Nothing is given, whatever the sums suggest. For counts, they are one sample."""
    unit: Unit = optional()
    nodes: list[Filled] = []
    """First down, then across, if it names none."""
    encoding: Filled = optional()
    """Of a CSV file. By default, Unicode or else Windows-1252."""
    exact: Flag = False
    """Treat counts as exact, and not as a study."""


class SheetReading(Reply):
    constraint: Annotated[Any, as_is(ConstraintShape)]
    notes: list[str]
    """How the sheet was read."""


class ReadingSheet(ConstraintsView):
    parser_classes = [MultiPartParser]

    def post(self, body: ConstraintSheet, wait: bool) -> SheetReading | Accepted:
        """Reads a spreadsheet as a constraint. Nothing is stored."""
        options, version = body.sent(), self.network.latest
        data = options.pop("file").read()
        found = read_now_or_later(
            READ_SHEET, self.user, self.network, load(version), data, options, wait=wait, version=version.number
        )
        return accepted(found) if isinstance(found, Job) else SheetReading(**found)
