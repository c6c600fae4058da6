"""The operations that ask an expert again about a tornado's rows."""

from collections.abc import Iterable

from analysis.core.tornado import TornadoBar
from groundwork.shapes import Json


def reassessing(bars: Iterable[TornadoBar]) -> list[Json]:
    return [{"op": "reassess", "node": bar.node, "given": bar.given} for bar in bars]
