"""The formats that networks are read from and written to."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from groundwork.errors import Error
from groundwork.wording import listed
from networks.core.formats import (
    bif_reading,
    bif_writing,
    dne_reading,
    dne_writing,
    net_reading,
    net_writing,
    xdsl_reading,
    xdsl_writing,
    xmlbif_reading,
    xmlbif_writing,
)
from networks.core.formats.draft import Draft
from networks.core.formats.spelling import Alphabet, Spelling
from networks.core.network import Network


@dataclass(frozen=True)
class Codec:
    """How the format of another tool is read and written."""

    read: Callable[[str], Draft]
    write: Callable[[Network, Spelling], Iterable[str]]
    """Gives the lines for a network that is already spelt in `alphabet`."""
    alphabet: Alphabet
    holds_decisions: bool = True
    holds_sums: bool = False


@dataclass(frozen=True)
class Format:
    name: str
    label: str
    media_type: str
    opening: str
    """How its files begin, after any comments."""
    codec: Codec | None
    other_extensions: tuple[str, ...] = ()

    @property
    def extension(self) -> str:
        return f".{self.name}"


_BIF = Codec(bif_reading.read, bif_writing.write, bif_writing.ALPHABET, holds_decisions=False)
_XMLBIF = Codec(xmlbif_reading.read, xmlbif_writing.write, xmlbif_writing.ALPHABET)
_XDSL = Codec(xdsl_reading.read, xdsl_writing.write, xdsl_writing.ALPHABET, holds_sums=True)
_NET = Codec(net_reading.read, net_writing.write, net_writing.ALPHABET)
_DNE = Codec(dne_reading.read, dne_writing.write, dne_writing.ALPHABET)

FORMATS = {
    format.name: format
    for format in (
        Format("json", "BayesKeep JSON", "application/json", r"[{\[]", None),
        Format("bif", "BIF", "text/plain", r"(?:network|variable|probability)\b", _BIF),
        Format("xmlbif", "XMLBIF", "application/xml", r"<(?!smile\b)", _XMLBIF, (".xml", ".bifxml")),
        Format("xdsl", "GeNIe XDSL", "application/xml", r"<smile\b", _XDSL),
        Format(
            "net",
            "Hugin NET",
            "text/plain",
            r"(?:net|class|node|discrete|continuous|decision|utility)\b",
            _NET,
            (".oobn", ".hugin"),
        ),
        Format("dne", "Netica DNE", "text/plain", r"bnet\b", _DNE, (".dnet",)),
    )
}

_COMMENTS = re.compile(r"(?:\s++|(?://|%)[^\n]*+|/\*.*?\*/|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE[^>\[]*+>)*+", re.DOTALL)


def format_named(name: str) -> Format:
    """The format with this name, or for a file of this name."""
    if found := _by_extension(name):
        return found
    raise Error(f'"{name}" names no format. Use {listed((format.extension for format in FORMATS.values()), "or")}.')


def format_of(text: str, filename: str) -> Format:
    """The content decides. A file that begins like no format is left to its extension's reader to explain."""
    comments = _COMMENTS.match(text)
    assert comments
    for format in FORMATS.values():
        if re.compile(format.opening, re.IGNORECASE | re.DOTALL).match(text, comments.end()):
            return format
    if found := _by_extension(filename):
        return found
    labels = listed((format.label for format in FORMATS.values()), "or")
    raise Error(f"Line {text.count(chr(10), 0, comments.end()) + 1}: This does not begin like a file in {labels}.")


def _by_extension(filename: str) -> Format | None:
    extension = "." + filename.lower().removesuffix(".gz").rpartition(".")[2]
    return next((f for f in FORMATS.values() if extension in (f.extension, *f.other_extensions)), None)
