"""The import report: everything in which the network differs from what its file says."""

from dataclasses import dataclass
from enum import StrEnum

from groundwork.wording import assignments
from networks.core.network import Network


class Topic(StrEnum):
    NOT_ASSESSED = "not assessed"
    NORMALISED = "normalised"
    INTERPRETED = "interpreted"
    CARRIED = "carried"
    NOT_KEPT = "not kept"


@dataclass(frozen=True)
class StatedRow:
    """A row of a table that a note is about."""

    given: dict[str, str]
    numbers: tuple[float, ...]
    """As the file has them."""
    has_wrong_sum: bool = False
    """Whether the numbers look like probabilities with a slip in them."""

    def __str__(self) -> str:
        numbers = " ".join(f"{number:.10g}" for number in self.numbers)
        return ": ".join(filter(None, [assignments(self.given), numbers]))


@dataclass(frozen=True)
class Note:
    topic: Topic
    message: str
    nodes: tuple[str, ...] = ()
    rows: tuple[StatedRow, ...] = ()
    """The first few of the rows that the message counts."""

    def __str__(self) -> str:
        return "\n    ".join([f"{self.topic.capitalize()}: {self.message}", *map(str, self.rows)])


@dataclass(frozen=True)
class Reading:
    """The result of reading a file."""

    network: Network
    report: tuple[Note, ...]
    record: str
    """The file's version tag, if it has one. The name is that of its key in our JSON."""
    format: str
    title: str = ""
    """What the file calls the network for display, beside the identifier that is its name."""
