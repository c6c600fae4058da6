"""Saying what an export leaves out because its format cannot hold it, and what else to know about the file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from groundwork.wording import counted, listed, quoted
from networks.core.formats.registry import FORMATS, NATIVE, format_named
from networks.core.network import Network
from networks.core.node import Node, stamps_of
from networks.core.origins import Origin, origins_of


class LeftOut(NamedTuple):
    """One kind of thing that a format cannot hold."""

    what: str
    nodes: tuple[str, ...] = ()
    """The nodes that have it."""

    def __str__(self) -> str:
        return f"{self.what} ({quoted(self.nodes)})" if self.nodes else self.what


_FEATURES: dict[str, Callable[[Node], object]] = {
    "scales": lambda node: node.is_numeric,
    "orderings": lambda node: node.ordered and not node.is_numeric,
    "units": lambda node: node.unit,
    "directions of influence": lambda node: node.directions,
    "rules": lambda node: node.generator and node.generator.tag == "rule",
    "noisy-MAX parameters": lambda node: node.generator and node.generator.tag == "noisy_max",
    "weighted sums": lambda node: node.weights is not None,
    "expressions": lambda node: node.expression,
    "experience": lambda node: node.has_experience,
    "colours": lambda node: node.colour,
    "groups": lambda node: node.group,
    "references": lambda node: node.references,
    "reasons for arcs": lambda node: node.reasons,
}
"""Whether a node has each. A writer's `HOLDS` names those that it writes, each with a test of the node."""


def left_out(network: Network, format: str) -> list[LeftOut]:
    """What the network has and its export in this format would lack. No table or probability is ever among that.

    >>> import bayeskeep as bk
    >>> coloured = bk.plan(bk.example(), [{"op": "set_colour", "nodes": ["fever"], "colour": "red"}]).apply({})
    >>> [str(each) for each in left_out(coloured, "bif")], left_out(coloured, "xdsl")
    (['colours ("fever")'], [])
    """
    chosen = format_named(format)
    if chosen is NATIVE:
        return []
    return [*_features(network, chosen.writer.HOLDS), *_marks(network), *_pieces(network, chosen.name)]


def export_notices(network: Network, filename: str, unfolded: bool = False) -> list[str]:
    """What whoever writes the network to a file of this name should be told, in sentences."""
    if (format := format_named(filename)) is NATIVE:
        return []
    lacking, cases = left_out(network, filename), counted(len(network.cases), "case")
    sentences = {
        f"{format.label} cannot hold {listed(map(str, lacking), 'or', len(lacking))}.": lacking,
        f"Only JSON holds constraints, so {filename} has just the tables fitted to them.": network.constraints,
        f"Only JSON holds saved cases, so {filename} is without {cases}.": network.cases,
        "Added nodes are folded into the ordinary tables, which is exact and may add arcs.": (
            network.observed and not unfolded
        ),
        format.caution: format.caution,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _features(network: Network, holds: dict[str, Callable[[Node], object]]) -> Iterator[LeftOut]:
    for what, has in _FEATURES.items():
        having = filter(has, network.source)
        if lacking := tuple(n.name for n in having if not (what in holds and holds[what](network[n.name]))):
            yield LeftOut(what, lacking)


def _marks(network: Network) -> Iterator[LeftOut]:
    """In any other format, a row that nobody has assessed looks like one that somebody has."""
    origins = origins_of(stamps_of(network.source))
    for origin, rows in ((Origin.ESTIMATED, "estimated rows"), (Origin.ACCEPTED_FILLER, "fillers")):
        if (origins == origin).any():
            yield LeftOut(f"the marks on {rows}")


def _pieces(network: Network, format: str) -> Iterator[LeftOut]:
    formats = {piece.format for owner in (network, *network) for piece in owner.carried if not piece.routine}
    yield from (LeftOut(f"what is carried from {FORMATS[name].label}") for name in sorted(formats - {format}))
