"""The operations that ask an expert again about a tornado's rows, and the reason that the expert reads."""

from collections.abc import Iterable

from analysis.core.tornado import TornadoBar
from groundwork.shapes import Json
from networks.core.node import Node


def reassessing(bars: Iterable[TornadoBar]) -> list[Json]:
    return [{"op": "reassess", "node": bar.node, "given": bar.given} for bar in bars]


def reason_for_asking(target: Node, outcome: str) -> str:
    """Names no probability, which would anchor the expert, and no finding, which may come from a saved case."""
    event = f"{target.label} is “{target.label_of(outcome)}”"
    return f"A sensitivity analysis shows that these figures affect the model’s probability that {event}."
