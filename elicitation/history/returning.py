"""A file that comes back from another tool opens a request with only its real differences."""

from dataclasses import dataclass

from django.db import transaction
from django.urls import reverse

from accounts.models import User
from elicitation.changes.models import ChangeRequest
from elicitation.core.versions.returned_file import operations_in
from elicitation.drafting.rebasing import open_from
from groundwork.errors import Error
from groundwork.shapes import Json
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import submit
from networks.core.formats import Topic, read_bytes
from networks.models import JobFile, Network, Role, Version
from networks.services.access import network_for, require, version_of
from networks.services.exports import recorded_version
from networks.services.job_access import for_its_starter
from networks.services.job_files import keep_file
from networks.services.loading import load


class UnknownVersion(Error):
    detail = {"needs": "version"}


@dataclass(frozen=True)
class Returned:
    filename: str
    version: Version
    operations: list[Json]
    notes: list[str]

    def open(self, user: User) -> ChangeRequest | None:
        if not self.operations:
            return None
        reason = "\n".join([f"The edits made to an export of version {self.version.number}.", *self.notes])
        return open_from(user, self.version, f"Edits from {self.filename}", self.operations, reason)


def return_file(user: User, network: Network, data: bytes, filename: str, number: int | None) -> ChangeRequest | None:
    """The request, or nothing for an untouched export. `number` is needed where the file has lost its record."""
    require(user, network.pk, Role.ENGINEER)
    return _compared(network, data, filename, number).open(user)


@transaction.atomic
def start_return(user: User, network: Network, data: bytes, filename: str, number: int | None) -> Job:
    require(user, network.pk, Role.ENGINEER)
    job = submit(RETURN, user, {"filename": filename, "number": number}, network.pk)
    keep_file(job, data)
    return job


def _compared(network: Network, data: bytes, filename: str, number: int | None) -> Returned:
    reading = read_bytes(data, filename)
    version = recorded_version(network, reading.record)
    if version and number not in (None, version.number):
        raise Error(f"{filename} records that it came from version {version.number}, and not from version {number}.")
    if not version and number is None:
        raise UnknownVersion(f"{filename} has no record of a version of this network. Say which version it came from.")
    version = version or version_of(network, number)
    notes = [note.message for note in reading.report if note.topic is not Topic.NOT_KEPT]
    return Returned(filename, version, operations_in(reading, load(version)), notes[:20])


def _run(job: Job, progress: Progress) -> Save:
    user, files = job.user, JobFile.objects.filter(job=job)
    assert user
    assert job.network
    network = network_for(user, job.network, Role.ENGINEER)
    progress(f"Comparing {job.arguments['filename']} with the export that it came from")
    returned = _compared(network, bytes(files.get().data), **job.arguments)

    def save() -> Done:
        files.delete()
        if change := returned.open(user):
            return Done({"change": change.number}, change.get_absolute_url())
        return Done({"change": None}, reverse("history:upload", args=[network.pk]) + "?untouched")

    return save


RETURN = register(Kind("return", "Finding the file's edits", _run, for_its_starter))
