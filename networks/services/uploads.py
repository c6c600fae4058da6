"""A file becomes a network: at once, or by a job where a page would otherwise keep its reader waiting."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.urls import reverse

from accounts.models import User
from groundwork.errors import Error
from jobs.kinds import Action, Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import submit
from networks.core.formats import Reading, read_bytes
from networks.core.formats.text import unpacked
from networks.models import JobFile, Network
from networks.services.creation import create_network, made_ready
from networks.services.job_files import keep_file

QUICK_BYTES = 100_000
"""Unpacked. A file of this size holds at most some hundreds of nodes, which take about 300 ms."""
PLACEHOLDERS = ("unknown", "unnamed", "untitled")
"""What other tools call a network that has no name."""


def import_file(user: User, data: bytes, filename: str, name: str = "") -> Network:
    return import_reading(user, _read(data, filename), filename, name)


def import_reading(user: User, reading: Reading, filename: str = "", name: str = "") -> Network:
    details = {"name": name} if name else {}
    message = f"Imported from {filename}" if filename else "Imported"
    return create_network(user, reading.network, message, report_json(reading), **details)


def report_json(reading: Reading) -> list[dict[str, Any]]:
    """As `Version.import_report` keeps it."""
    return [
        {"topic": note.topic.value, "message": note.message, "nodes": note.nodes, "rows": list(map(str, note.rows))}
        for note in reading.report
    ]


def is_quick(data: bytes) -> bool:
    return len(data) <= QUICK_BYTES and len(unpacked(data)) <= QUICK_BYTES


@transaction.atomic
def start_import(user: User, data: bytes, filename: str, name: str = "") -> Job:
    job = submit(IMPORT, user, {"filename": filename, "name": name})
    keep_file(job, data)
    return job


def _read(data: bytes, filename: str) -> Reading:
    reading = read_bytes(data, filename)
    if filename and reading.network.name.lower() in PLACEHOLDERS:
        return replace(reading, network=replace(reading.network, name=PurePath(filename.removesuffix(".gz")).stem))
    return reading


def _import(job: Job, progress: Progress) -> Save:
    uploads, filename = JobFile.objects.filter(job=job), job.arguments["filename"]
    progress(f"Reading {filename}", 0.1)
    upload = uploads.first()
    if upload is None:
        raise Error(f"{filename} could not be read. Upload it again.")
    try:
        reading = _read(bytes(upload.data), filename)
    except Error:
        uploads.delete()
        raise
    progress(f"Laying out {len(reading.network.nodes):,} nodes, and planning their queries", 0.4)
    reading = replace(reading, network=made_ready(reading.network))
    progress("Storing the network", 0.7)

    def save() -> Done:
        assert job.user
        network = import_reading(job.user, reading, filename, job.arguments["name"])
        uploads.delete()
        return Done({"network": str(network.pk)}, reverse("networks:imported", args=[network.pk]))

    return save


def _allows(user: User, job: Job, action: Action) -> bool:
    return job.user_id == user.pk


IMPORT = register(Kind("import", "Importing a network", _import, _allows))
