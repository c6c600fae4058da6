"""The formats that networks are read from and written to.

The format of another tool has two modules. `<name>_reading` has `read(text)`, which gives a `Draft`.
`<name>_writing` has an `ALPHABET`, and `write(network, spelling)`, which gives the lines of the file.
"""

import re
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from groundwork.errors import Error
from groundwork.wording import listed
from networks.core.formats.scanner import at_line


@dataclass(frozen=True)
class Format:
    name: str
    label: str
    media_type: str
    opening: str
    """How its files begin, after any comments."""
    other_extensions: tuple[str, ...] = ()
    holds_decisions: bool = True
    holds_sums: bool = False

    @property
    def extension(self) -> str:
        return f".{self.name}"

    @property
    def reader(self) -> ModuleType:
        return self._module("reading")

    @property
    def writer(self) -> ModuleType:
        return self._module("writing")

    def _module(self, job: str) -> ModuleType:
        """Loaded on first use: the libraries for JSON and XML take more memory than most networks do."""
        return import_module(".native" if self is NATIVE else f".{self.name}_{job}", __package__)


NATIVE = Format("json", "BayesKeep JSON", "application/json", r"[{\[]", holds_sums=True)
FORMATS = {
    format.name: format
    for format in (
        NATIVE,
        Format("bif", "BIF", "text/plain", r"(?:network|variable|probability)\b", holds_decisions=False),
        Format("xmlbif", "XMLBIF", "application/xml", r"<(?!smile\b)", (".xml", ".bifxml")),
        Format("xdsl", "GeNIe XDSL", "application/xml", r"<smile\b", holds_sums=True),
        Format("net", "Hugin NET", "text/plain", r"(?:net|class|node|discrete|continuous|decision)\b", (".oobn",)),
        Format("dne", "Netica DNE", "text/plain", r"bnet\b", (".dnet",)),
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
    raise at_line(text.count("\n", 0, comments.end()) + 1, f"This does not begin like a file in {labels}.")


def _by_extension(filename: str) -> Format | None:
    extension = "." + filename.lower().removesuffix(".gz").rpartition(".")[2]
    return next((f for f in FORMATS.values() if extension in (f.extension, *f.other_extensions)), None)
