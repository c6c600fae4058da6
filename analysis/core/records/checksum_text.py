"""One checksum of a learned set of records, and the text as which a network keeps it."""

import re
from typing import NamedTuple, Self

import numpy as np

from analysis.core.records.sequences import Hashes

_TEXT = re.compile(r"([0-9a-f]+) ([a-z-]+) ([1-9][0-9]{0,8}):((?:[0-9a-f]{16})+)(?: ([0-9a-f]{8}) (.+))?")


class Checksum(NamedTuple):
    """It is written `DIGEST WAY LENGTH:NUMBERS`, and for a column goes on with `COLUMNS KEY`."""

    digest: str
    """Of the set."""
    way: str
    """What it is taken of: "all" the records, parts of them in their "order", of their "tally", of a "column" or of
    "column-parts", or their counts in "bins"."""
    length: int
    """Of each stretch, or the number of bins."""
    numbers: Hashes
    columns: str = ""
    """A hash of the keys of all the set's columns."""
    key: str = ""
    """Of the column's node."""

    @classmethod
    def read(cls, text: str) -> Self | None:
        if not (found := _TEXT.fullmatch(text)):
            return None
        digest, way, length, numbers, columns, key = found.groups("")
        return cls(digest, way, int(length), np.frombuffer(bytes.fromhex(numbers), ">u8").astype("u8"), columns, key)

    def __str__(self) -> str:
        column = f" {self.columns} {self.key}" if self.key else ""
        return f"{self.digest} {self.way} {self.length}:{self.numbers.astype('>u8').tobytes().hex()}{column}"
