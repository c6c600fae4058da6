"""Recognising files of tools whose formats are not read, so that the refusal can say how to save them instead."""

import re
from typing import NamedTuple

from groundwork.errors import Error


class _Unsupported(NamedTuple):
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


def refuse_unsupported(data: bytes) -> None:
    for format in _UNSUPPORTED:
        if re.search(format.mark, data[:1000]):
            raise Error(f"This file is in {format.label} format, which BayesKeep does not read. {format.advice}")
