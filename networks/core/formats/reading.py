"""From a file's bytes to a network, in whichever format."""

from dataclasses import replace
from pathlib import PurePath

from groundwork.errors import Error
from networks.core.formats.draft import Draft
from networks.core.formats.record import split_record
from networks.core.formats.remembering import memory_notes
from networks.core.formats.report import Note, Reading, Topic
from networks.core.formats.spelling import decoded, restored
from networks.core.formats.table import NATIVE, format_of
from networks.core.formats.text import decode, unpacked
from networks.core.formats.unsupported import refuse_unsupported


def read_bytes(data: bytes, filename: str = "", encoding: str | None = None) -> Reading:
    """Read a network file, gzipped or not. A network without a name is called after its file."""
    data = unpacked(data)
    refuse_unsupported(data)
    text, assumption = decode(data, encoding)
    if not text or text.isspace():
        raise Error("Line 1: The file is empty.")
    format = format_of(text, filename)
    try:
        found = format.reader.read(text)
    except Error as error:
        raise type(error)(f"{error} {assumption}".strip()) from None
    reading: Reading = found if format is NATIVE else _finished(found, format.name)
    if assumption:
        reading = replace(reading, report=(Note(Topic.INTERPRETED, assumption), *reading.report))
    if reading.network.name:
        return reading
    name = PurePath(filename.removesuffix(".gz")).stem or "network"
    source = reading.network.fitted_from and replace(reading.network.fitted_from, name=name)
    return replace(reading, network=replace(reading.network, name=name, fitted_from=source))


def _finished(draft: Draft, format: str) -> Reading:
    network, notes = draft.finish()
    description, record = split_record(network.description)
    network = replace(network, description=description)
    network = restored(network, decoded(draft.originals, network))
    if draft.title and draft.title not in (draft.name, network.name):
        network = replace(network, description=f"{draft.title}\n\n{network.description}".strip())
    return Reading(network, (*notes, *memory_notes(network)), record, format, draft.title)
