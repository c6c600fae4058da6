"""Reading a spreadsheet as a constraint: at once if `is_quick` says so, and otherwise in a job. Nothing is stored."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction

from accounts.models import User
from groundwork.errors import Error
from groundwork.shapes import Json
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import submit
from networks.core.constraint_json import read_constraints, write_constraints
from networks.core.formats.text import decode
from networks.core.network import Network as NetworkValue
from networks.core.spreadsheets import Unit, read_cells, read_constraint
from networks.core.spreadsheets.workbooks import is_workbook
from networks.models import JobFile, Network
from networks.services.job_access import for_its_starter
from networks.services.job_files import keep_file


def read_sheet(
    value: NetworkValue,
    data: bytes,
    *,
    name: str,
    source: str = "",
    given: Sequence[str] = (),
    joint: bool = False,
    unit: str = "",
    nodes: Sequence[str] = (),
    encoding: str | None = None,
    all_groups: bool = False,
) -> Json:
    """The `constraint` as JSON, and `notes` on how it was read. `joint` says that nothing is given."""
    settled: dict[str, Any] = {"given": given or ([] if joint else None), "unit": Unit(unit) if unit else None}
    reading = read_constraint(read_cells(data, encoding), value, name, nodes=nodes, **settled)
    constraints = read_constraints(value, [reading.constraint | {"source": source}])
    notes = [*reading.notes, "" if is_workbook(data) else decode(data, encoding).note]
    return {"constraint": write_constraints(value, constraints, all_groups)[0], "notes": list(filter(None, notes))}


@transaction.atomic
def start_reading(kind: Kind, user: User, network: Network, data: bytes, options: Json, **arguments: Any) -> Job:
    """Start a job of a `reading_kind`. `options` are the keywords of `read_sheet`, whose result it gives."""
    job = submit(kind, user, {"options": options, **arguments}, network.pk)
    keep_file(job, data)
    return job


def reading_kind(name: str, network_of: Callable[[Job], NetworkValue]) -> Kind:
    """Register a kind of job that reads a sheet in the names of the network that `network_of` finds for it."""

    def run(job: Job, progress: Progress) -> Save:
        progress("Reading the cells")
        if (upload := JobFile.objects.filter(job=job).first()) is None:
            raise Error("The spreadsheet is no longer here. Upload it again.")
        reading = read_sheet(network_of(job), bytes(upload.data), **job.arguments["options"])
        return lambda: Done(reading)

    return register(Kind(name, "Reading a spreadsheet", run, for_its_starter))
