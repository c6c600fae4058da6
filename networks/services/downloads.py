"""What can be downloaded of a version: the network in any format, or its tables as a spreadsheet."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import NamedTuple

from django.urls import reverse

from groundwork.errors import Error
from groundwork.secrets import digest
from groundwork.wording import listed
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import ensure, latest
from networks.core.formats import FORMATS
from networks.core.network import Network as NetworkValue
from networks.core.rows import table_of
from networks.core.spreadsheets import MEDIA_TYPES, table_rows, write_csv, write_xlsx
from networks.core.spreadsheets.writing import Rows, Value
from networks.models import JobFile, Version
from networks.services.exports import export
from networks.services.job_access import for_members
from networks.services.job_files import keep_file
from networks.services.loading import load

TYPES = {
    **{name: format.media_type for name, format in FORMATS.items()},
    **{f"{name}.gz": "application/gzip" for name in FORMATS},
    **MEDIA_TYPES,
}
QUICK_ENTRIES = 4_000_000
"""What a network file takes about 300 ms for, with a node counted as 250 entries."""
SLOWER = {"csv": 2, "xlsx": 60, "fold": 60}


class File(NamedTuple):
    data: bytes
    name: str
    media_type: str


@dataclass(frozen=True)
class Wanted:
    format: str
    node: str = ""
    """In a spreadsheet, the one table that is wanted."""
    unfolded: bool = False

    def __post_init__(self) -> None:
        if self.format not in TYPES:
            raise Error(f'"{self.format}" names no format. Use {listed(TYPES, "or", len(TYPES))}.')
        if self.node and self.format not in MEDIA_TYPES:
            raise Error(
                f"One node’s table comes as {listed(MEDIA_TYPES, 'or')}. Leave the node out for a network file."
            )


def version_file(version: Version, wanted: Wanted, progress: Progress | None = None) -> File:
    if wanted.format in MEDIA_TYPES:
        value = load(version)
        rows = table_rows(value, table_of(value, wanted.node)) if wanted.node else _all_tables(value, progress)
        data = spreadsheet(wanted.node or "Tables", rows, wanted.format)
    else:
        data = export(version, wanted.format, unfolded=wanted.unfolded)
    return _named(data, version, wanted)


def spreadsheet(title: str, rows: Rows, format: str) -> bytes:
    return write_csv(rows) if format == "csv" else write_xlsx({title: rows})


def is_quick(version: Version, wanted: Wanted) -> bool:
    value = load(version)
    entries = sum(250 + node.table.size for node in ([value[wanted.node]] if wanted.node else value))
    folds = value.observed and wanted.format not in ("json", "json.gz", "csv") and not wanted.unfolded
    return entries * SLOWER.get("fold" if folds else wanted.format, 1) <= QUICK_ENTRIES


def prepare(version: Version, wanted: Wanted) -> Job:
    """The job that writes the file. One that is under way, or whose file is still kept, serves everyone."""
    key = digest(f"{version.pk} {version.network.revision} {wanted}")
    job = latest(EXPORT, key)
    if job and (job.is_active or JobFile.objects.filter(job=job).exists()):
        return job
    return ensure(EXPORT, key, {"version": str(version.pk), "wanted": asdict(wanted)}, version.network_id)


def prepared_file(job: Job) -> File:
    kept = JobFile.objects.filter(job=job).first()
    if kept is None:
        raise Error("This file is no longer kept. Ask for it again on the Files tab.")
    return _named(bytes(kept.data), *_order_of(job))


def _named(data: bytes, version: Version, wanted: Wanted) -> File:
    stem = " ".join(filter(None, [version.network.name[:80], f"v{version.number}", wanted.node[:80]]))
    return File(data, f"{stem}.{wanted.format}", TYPES[wanted.format])


def _all_tables(network: NetworkValue, progress: Progress | None) -> Iterator[list[Value]]:
    """One under another, each below its node's name: a sheet for each would be a thousand sheets."""
    for done, node in enumerate(network):
        if progress:
            progress(f"Writing the table of {node.label}", done / len(network.nodes))
        if node.has_table:
            observed = network.observed.get(node.name)
            yield [node.name, f"An added node, observed as {observed}" if observed else node.title]
            yield from table_rows(network, node)
            yield []


def _order_of(job: Job) -> tuple[Version, Wanted]:
    return Version.objects.select_related("network").get(pk=job.arguments["version"]), Wanted(**job.arguments["wanted"])


def _export(job: Job, progress: Progress) -> Save:
    version, wanted = _order_of(job)
    file = version_file(version, wanted, progress)

    def save() -> Done:
        keep_file(job, file.data)
        return Done(
            {"name": file.name},
            f"{reverse('networks:files', args=[job.network])}?version={version.number}&job={job.pk}",
        )

    return save


EXPORT = register(Kind("export", "Writing the file", _export, for_members))
