"""Opening a change request from an export that was edited in another tool, with only the edits made to it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.urls import reverse

from accounts.models import User
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.services.lineages import lineages_between
from elicitation.core.plan import plan
from elicitation.core.versions.match_nodes import keyed_like
from elicitation.core.versions.rebase import rebase
from elicitation.core.versions.returned_file import further_operations, operations_in, weighed_again
from elicitation.drafting.services.rebase_change import open_from
from elicitation.history.models import ReturnedFile
from groundwork.errors import Error
from groundwork.shapes import Json
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import now_or_later
from networks.core.diff import lineage_between
from networks.core.formats import Reading, Topic, read_bytes
from networks.models import Network, Role, Version
from networks.services.access import network_for, require, version_of
from networks.services.cases_in_files import take_cases
from networks.services.job_access import for_its_starter
from networks.services.job_files import discard_file, submit_with_file
from networks.services.load_version import load
from networks.services.uploads import is_small, upload_of
from networks.services.version_tags import tagged_version

Say = Callable[[str], object]


class UnknownVersion(Error):
    detail = {"needs": "version"}


@dataclass(frozen=True)
class _Edits:
    filename: str
    version: Version
    """The one that was exported."""
    since_export: list[Json]
    base: Version
    """The exported version or, for a working file that has come back before, the version that merged it."""
    operations: list[Json]
    """The edits to propose, said for `base`."""
    notes: list[str]
    reading: Reading

    def take(self, user: User, say: Say) -> ChangeRequest | None:
        """Open the request, and save the file's new and edited cases."""
        change = self._open_request(user)
        if self.reading.format == "json":
            exported, latest = self.version, self.version.network.latest
            file = self.reading.network.source
            file = keyed_like(file, load(exported).source) if file.cases else file
            lineages = lineages_between(exported, latest) if file.cases else []
            lineage = lineage_between(load(exported), load(latest), lineages)
            for sentence in take_cases(user, exported, file, self.reading.record, lineage):
                say(sentence)
        return change

    def _open_request(self, user: User) -> ChangeRequest | None:
        if not self.operations:
            return None
        since = "" if self.base == self.version else f", apart from those merged as version {self.base.number}"
        reason = "\n".join([f"The edits made to an export of version {self.version.number}{since}.", *self.notes])
        change = open_from(user, self.base, f"Edits from {self.filename}", self.operations, reason)
        ReturnedFile.objects.create(change=change, version=self.version, operations=self.since_export)
        return change


def return_file(
    user: User,
    network: Network,
    data: bytes,
    filename: str,
    number: int | None = None,
    encoding: str = "",
    wait: bool = False,
    say: Say = str,
) -> ChangeRequest | Job | None:
    """The request with the file's edits, or `None` if it has no new ones.

    A large file gives a job instead, unless the caller will `wait`. `number` is that of the exported version, and is
    needed only where the file no longer says it. `say` gets a sentence for each saved case that the file has changed.
    """
    require(user, network.pk, Role.ENGINEER)
    arguments = {"filename": filename, "number": number, "encoding": encoding}
    return now_or_later(
        is_small(data),
        wait,
        lambda: _edits_in(user, network, data, filename, number, encoding).take(user, say),
        lambda: submit_with_file(RETURN, user, arguments, data, network.pk),
    )


def _edits_in(
    user: User, network: Network, data: bytes, filename: str, number: int | None, encoding: str = ""
) -> _Edits:
    reading = read_bytes(data, filename, encoding)
    version = tagged_version(network, reading.record)
    if version and number not in (None, version.number):
        raise Error(f"{filename} records that it came from version {version.number}, and not from version {number}.")
    if not version and number is None:
        raise UnknownVersion(f"{filename} does not name a version of this network. Say which version it came from.")
    version = version or version_of(network, number)
    operations = operations_in(reading, load(version))
    further = operations and _further_edits(user, network, version, reading)
    notes = [note.message for note in reading.report if note.topic not in (Topic.CARRIED, Topic.NOT_KEPT)]
    notes = notes[:20] + ([] if reading.format == "json" else weighed_again(load(version), operations))
    return _Edits(filename, version, operations, *(further or (version, operations)), notes, reading)


def _further_edits(
    user: User, network: Network, version: Version, reading: Reading
) -> tuple[Version, list[Json]] | None:
    """If this user's working file was merged before: the version that merged it, and the edits made since."""
    merged = ReturnedFile.objects.filter(version=version, change__author=user, change__status=Status.MERGED)
    for returned in merged.order_by("-change__proposal__number"):
        earlier = plan(load(version), returned.operations).apply({})
        operations = further_operations(reading, load(version), earlier, load(network.latest))
        if operations is not None:
            base = network.versions.get(change=returned.change_id)
            found = rebase(operations, earlier, load(base))
            # A conflict with what others merged before `base` can be named only from the export's version.
            return None if found.obstacles or found.overlaps else (base, found.operations)
    return None


def _run(job: Job, progress: Progress) -> Save:
    user = job.user
    assert user
    assert job.network
    network = network_for(user, job.network, Role.ENGINEER)
    progress(f"Comparing {job.arguments['filename']} with the export that it came from")
    with upload_of(job) as data:
        edits = _edits_in(user, network, data, **job.arguments)

    def save() -> Done:
        discard_file(job)
        said: list[str] = []
        change = edits.take(user, said.append)
        result = {"change": change and change.number} | ({"cases": said} if said else {})
        if change:
            return Done(result, change.get_absolute_url(), f"Change request #{change.number}")
        return Done(result, reverse("history:upload", args=[network.pk]) + "?untouched", "No new edits")

    return save


RETURN = register(Kind("return", "Finding the file's edits", _run, for_its_starter))
