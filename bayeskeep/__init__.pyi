from .library.changes import plan
from .library.constraints import incident, integrate
from .library.files import read, read_with_report, write
from .library.queries import accept_fillers, query, solve
from .library.shapes import from_json, to_json
from .library.values import Conflict, Error, Network, example

__all__ = [
    "Conflict",
    "Error",
    "Network",
    "accept_fillers",
    "example",
    "from_json",
    "incident",
    "integrate",
    "plan",
    "query",
    "read",
    "read_with_report",
    "solve",
    "to_json",
    "write",
]
