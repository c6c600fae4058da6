"""From a file's bytes to a network, in whichever format."""

from dataclasses import replace
from pathlib import PurePath

from groundwork.errors import Error
from networks.core.formats.draft import Draft
from networks.core.formats.record import split_record
from networks.core.formats.report import Reading
from networks.core.formats.spelling import decoded, restored
from networks.core.formats.table import NATIVE, format_of
from networks.core.formats.text import text_of, unpacked


def read_bytes(data: bytes, filename: str = "") -> Reading:
    """Read a network file, gzipped or not. A network without a name is called after its file."""
    text = text_of(unpacked(data))
    if not text or text.isspace():
        raise Error("Line 1: The file is empty.")
    format = format_of(text, filename)
    reading: Reading = (
        format.reader.read(text) if format is NATIVE else _finished(format.reader.read(text), format.name)
    )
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
    return Reading(network, tuple(notes), record, format)
