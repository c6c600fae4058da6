"""Reading and writing network files: our own JSON, and the formats of other tools.

`read_bytes` and `write_chunks` are the way in, and `registry` lists the formats. Each format of another tool has a
package of its name, with a `reading` and a `writing` module. A reader only collects what its file says, and the rules
in `parsing` make the network and its import `report` from that. A writer only prints: it gets a network that its
format can hold, with names that `spelling` has made legal. `syntax` has what several formats have in common.
Whatever a reader does not understand, it hands on as pieces (see `carrying`), which the writer puts back.
"""

from networks.core.formats.left_out import export_notices, left_out
from networks.core.formats.reading import read_bytes
from networks.core.formats.registry import FORMATS, Format, format_named
from networks.core.formats.report import Note, Reading, Topic
from networks.core.formats.spelling import restored
from networks.core.formats.writing import spelling_of, write_bytes, write_chunks

__all__ = [
    "FORMATS",
    "Format",
    "Note",
    "Reading",
    "Topic",
    "export_notices",
    "format_named",
    "left_out",
    "read_bytes",
    "restored",
    "spelling_of",
    "write_bytes",
    "write_chunks",
]
