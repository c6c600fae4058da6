"""The list of network formats, and how a file's format is recognised.

To add a format, list it in `FORMATS` and give it a package of its name with three modules. `reading` has
`read(text)`, which returns a `ParsedFile`. `writing` has an `ALPHABET`, `HOLDS` (see `left_out`), and
`write(network, spelling)`, which yields the lines. `pieces` has `parsed(place, text)`, which checks a carried piece.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from groundwork.errors import Error
from groundwork.wording import listed
from networks.core.formats.syntax.scanner import at_line


@dataclass(frozen=True)
class Format:
    name: str
    label: str
    media_type: str
    opening: str
    """A pattern for how its files begin, after any comments."""
    other_extensions: tuple[str, ...] = ()
    holds_decisions: bool = True
    holds_sums: bool = False
    caution: str = ""
    """What whoever writes such a file should know about the tools that read it."""

    @property
    def extension(self) -> str:
        return f".{self.name}"

    @property
    def reader(self) -> ModuleType:
        return self._module("reading")

    @property
    def writer(self) -> ModuleType:
        return self._module("writing")

    @property
    def pieces(self) -> ModuleType:
        return self._module("pieces")

    def _module(self, part: str) -> ModuleType:
        """Import a reader or writer on first use: the libraries for JSON and XML take much memory."""
        return _imported("bayeskeep_json.network" if self is NATIVE else f"{self.name}.{part}")


@cache
def _imported(module: str) -> ModuleType:
    return import_module(f"{__package__}.{module}")


_MISREAD = (
    "pyAgrum misreads GeNIe XDSL without warning, mixing up the rows of any node with several parents. "
    "Give it XMLBIF instead, in a file whose name ends in .bifxml."
)
NATIVE = Format("json", "BayesKeep JSON", "application/json", r"[{\[]", holds_sums=True)
FORMATS = {
    format.name: format
    for format in (
        NATIVE,
        Format("bif", "BIF", "text/plain", r"(?:network|variable|probability)\b", holds_decisions=False),
        Format("xmlbif", "XMLBIF", "application/xml", r"<(?!smile\b)", (".xml", ".bifxml")),
        Format("xdsl", "GeNIe XDSL", "application/xml", r"<smile\b", holds_sums=True, caution=_MISREAD),
        Format("net", "Hugin NET", "text/plain", r"(?:net|class|node|discrete|continuous|decision)\b", (".oobn",)),
        Format("dne", "Netica DNE", "text/plain", r"bnet\b", (".dnet",)),
    )
}


class _Unsupported(NamedTuple):
    """A format that is not read, but recognised so that the refusal can say what to save instead."""

    label: str
    mark: bytes
    """A pattern that the start of such a file holds."""
    advice: str


_CONVERT = "Save or convert the network as XMLBIF or Hugin NET."
_UNSUPPORTED = (
    _Unsupported("Netica’s binary NETA", rb"\A// ~->\[NETA", "In Netica, save the network as DNE (.dne)."),
    _Unsupported("AgenaRisk’s CMPX", rb'\A\W*+model"\s*+:\s*+\{', "Convert the network to Hugin NET or GeNIe XDSL."),
    _Unsupported("OpenMarkov’s PGMX", rb"<ProbModelXML\b", _CONVERT),
    _Unsupported("Elvira’s ELV", rb'//\s*+Elvira format\s*\n|(?m:^)(?:bnet|idiagram)\s++"[^"\n]*+"\s*+\{', _CONVERT),
)

PREAMBLE = re.compile(r"(?:\s++|(?://|%)[^\n]*+|/\*.*?\*/|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE[^>\[]*+>)*+", re.DOTALL)
"""The comments and declarations before a file's first statement."""


def format_named(name: str) -> Format:
    """The format with this name, or for a file of this name."""
    if found := _by_extension(name):
        return found
    raise Error(f'"{name}" names no format. Use {listed((format.extension for format in FORMATS.values()), "or")}.')


def format_of(text: str, filename: str) -> Format:
    """The format that a file's text begins like or, failing that, the one that its extension names."""
    comments = PREAMBLE.match(text)
    assert comments
    for format in FORMATS.values():
        if re.compile(format.opening, re.IGNORECASE | re.DOTALL).match(text, comments.end()):
            return format
    if found := _by_extension(filename):
        return found
    labels = listed((format.label for format in FORMATS.values()), "or")
    raise at_line(text.count("\n", 0, comments.end()) + 1, f"This does not begin like a file in {labels}.")


def refuse_unsupported(data: bytes) -> None:
    for format in _UNSUPPORTED:
        if re.search(format.mark, data[:1000]):
            raise Error(f"This file is in {format.label} format, which BayesKeep does not read. {format.advice}")


def _by_extension(filename: str) -> Format | None:
    extension = "." + filename.lower().removesuffix(".gz").rpartition(".")[2]
    return next((f for f in FORMATS.values() if extension in (f.extension, *f.other_extensions)), None)
