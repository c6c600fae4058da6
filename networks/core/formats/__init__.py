"""Network files: our own JSON, and the formats of other tools.

A reader collects what its file says in a `draft`, and shared rules make the network and its import report.
A writer gets a network that its format can hold, with names `spelling` has made legal, and only prints it.
"""

from networks.core.formats.reading import read_bytes
from networks.core.formats.report import Note, Reading, Topic
from networks.core.formats.spelling import restored
from networks.core.formats.table import FORMATS, Format, format_named
from networks.core.formats.writing import spelling_of, write_bytes, write_chunks

__all__ = [
    "FORMATS",
    "Format",
    "Note",
    "Reading",
    "Topic",
    "format_named",
    "read_bytes",
    "restored",
    "spelling_of",
    "write_bytes",
    "write_chunks",
]
