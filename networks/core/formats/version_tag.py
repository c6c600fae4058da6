"""The tag by which an exported file names the version that it came from.

The tag ends the network's description, since that is the text which tools are likeliest to keep when they save a file.
"""

import re
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

_TAG = re.compile(r"\[BayesKeep record: ([^\s\[\]]*+)\]")


class VersionTag(NamedTuple):
    """It is written as words with spaces between them, the version's first."""

    version: str
    """The version's id."""
    cases: tuple[str, ...] = ()
    """A fingerprint of each saved case that was exported with it."""

    def __str__(self) -> str:
        return " ".join([self.version, *self.cases])

    @classmethod
    def read(cls, text: str) -> Self:
        version, *cases = text.split() or [""]
        return cls(version, tuple(cases))


def with_version_tag(description: str, tag: str) -> str:
    return f"{description} [BayesKeep record: {quote(tag, safe='/:@=')}]".lstrip() if tag else description


def split_version_tag(description: str) -> tuple[str, str]:
    """The description without its tag, and the tag."""
    tags = _TAG.findall(description)
    return _TAG.sub("", description).strip(), unquote(tags[-1]) if tags else ""
