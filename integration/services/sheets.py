"""Reading a spreadsheet as a constraint: at once, or in a job if it is long. Nothing is stored."""

from collections.abc import Callable, Sequence
from typing import Any

from accounts.models import User
from groundwork.errors import Error
from groundwork.shapes import Json
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import now_or_later
from networks.core.constraint import unstated_design
from networks.core.constraint_json import read_constraints, write_constraints
from networks.core.formats.text import decode
from networks.core.network import Network as NetworkValue
from networks.core.spreadsheets import Unit, is_quick, read_cells, read_constraint
from networks.core.spreadsheets.workbooks import is_workbook
from networks.models import Network
from networks.services.job_access import for_its_starter
from networks.services.job_files import submit_with_file, whole_file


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
    fixed: Sequence[str] | None = None,
    exact: bool = False,
    prior_n: float | None = None,
    all_groups: bool = False,
    will_ask: bool = False,
) -> Json:
    """The `constraint` as JSON, and `notes` on how it was read.

    Counts that leave their design open are refused, unless the caller `will_ask` the user, and then gets the `designs`.
    `joint` says that nothing is given. The other keywords are those of `read_constraint`.
    """
    settled: dict[str, Any] = {"given": given or ([] if joint else None), "unit": Unit(unit) if unit else None}
    settled |= {"fixed": fixed, "exact": exact, "prior_n": prior_n}
    reading = read_constraint(read_cells(data, encoding), value, name, nodes=nodes, **settled)
    if reading.designs and not will_ask:
        raise unstated_design(reading.constraint["variables"], "given=NODE", "joint=true")
    constraints = read_constraints(value, [reading.constraint | {"source": source}])
    notes = [*reading.notes, "" if is_workbook(data) else decode(data, encoding).note]
    return {
        "constraint": write_constraints(value, constraints, all_groups)[0],
        "notes": list(filter(None, notes)),
    } | ({"designs": list(map(list, reading.designs))} if reading.designs else {})


def read_now_or_later(
    kind: Kind,
    user: User,
    network: Network,
    value: NetworkValue,
    data: bytes,
    options: Json,
    wait: bool = False,
    **arguments: Any,
) -> Json | Job:
    """What `read_sheet` gives with these `options`, or for a long sheet a job, unless the caller will `wait`.

    `kind` is a `reading_kind`, which finds `value` again from the job's `arguments`.
    """
    return now_or_later(
        is_quick(data),
        wait,
        lambda: read_sheet(value, data, **options),
        lambda: submit_with_file(kind, user, {"options": options, **arguments}, data, network.pk),
    )


def reading_kind(name: str, network_of: Callable[[Job], NetworkValue]) -> Kind:
    """Register a kind of job that reads a sheet in the names of the network that `network_of` finds for it."""

    def run(job: Job, progress: Progress) -> Save:
        progress("Reading the cells")
        if not (data := whole_file(job)):
            raise Error("The spreadsheet is no longer here. Upload it again.")
        reading = read_sheet(network_of(job), data, **job.arguments["options"])
        return lambda: Done(reading)

    return register(Kind(name, "Reading a spreadsheet", run, for_its_starter))
