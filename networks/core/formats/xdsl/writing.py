"""Writing GeNIe's XDSL."""

import re
from collections.abc import Iterator

import numpy as np

from networks.core.formats.spelling import NETWORK, PROPERTY, Alphabet, Spelling
from networks.core.formats.syntax.printing import parents_first, printed_blocks
from networks.core.formats.syntax.xml import DECLARATION, element, long_element
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.noisy_max import NoisyMax

# An id may hold any character past ASCII, but for controls and the spaces that would split a list of parents.
_WIDE = r"[^\x00-\x9f\s]"
_IDENTIFIER = re.compile(rf"(?:[A-Za-z]|{_WIDE})(?:[A-Za-z0-9_]|{_WIDE})*")
_LOOK = ('<interior color="e5f6f7" />', '<outline color="000080" />', '<font color="000000" name="Arial" size="8" />')

ALPHABET = Alphabet(_IDENTIFIER, _IDENTIFIER, _IDENTIFIER, has_outcome_titles=True)


def write(network: Network, spelling: Spelling) -> Iterator[str]:
    yield from (DECLARATION, element("smile", version="1.0", id=network.name, numsamples="10000"))
    if NETWORK in spelling:
        yield f"\t<properties>{element('property', spelling[NETWORK].encoded, id=PROPERTY)}</properties>"
    yield "\t<nodes>"
    for node in parents_first(network):
        yield from _node(node, spelling)
    title = spelling[NETWORK].name if NETWORK in spelling else network.name
    yield "\t</nodes>\n\t<extensions>\n\t\t" + element("genie", version="1.0", app="BayesKeep", name=title)
    yield from (f"\t\t\t{comment}" for comment in _comment(network.description))
    for i, node in enumerate(network):
        # GeNIe needs a position, so a node without one gets a place in a grid.
        box = _box(*node.position or (100 + i % 10 * 120, 50 + i // 10 * 80))
        parts = [element("name", node.title or node.name), *_LOOK, box, *_comment(node.description)]
        yield "\n\t\t\t\t".join(["\t\t\t" + element("node", id=node.name), *parts]) + "\n\t\t\t</node>"
    yield "\t\t</genie>\n\t</extensions>\n</smile>"


def _node(node: Node, spelling: Spelling) -> Iterator[str]:
    tag, numbers = _definition(node)
    yield "\t\t" + element(tag, id=node.name)
    for id, title in zip(node.outcomes, node.outcome_titles, strict=True):
        yield "\t\t\t" + element("state", "", id=id, label=title)
    if node.parents:
        yield "\t\t\t" + element("parents", " ".join(node.parents))
    for key, rows in numbers.items():
        if rows.size:
            yield from long_element("\t\t\t", key, map(" ".join, printed_blocks(rows)))
    if node.name in spelling:
        yield "\t\t\t" + element("property", spelling[node.name].encoded, id=PROPERTY)
    yield f"\t\t</{tag}>"


def _definition(node: Node) -> tuple[str, dict[str, Array]]:
    """The node's tag, and by their tags the rows of the elements that hold its numbers."""
    if node.weights is not None:
        return "mau", {"weights": np.array(node.weights, dtype=float)[:, None]}
    if node.kind is Kind.DECISION:
        return "decision", {}
    if isinstance(noisy := node.generator, NoisyMax):
        ordered = [[effect[i] for i in order] for effect, order in zip(noisy.effects, noisy.strengths, strict=True)]
        if all(rows[-1][-1] == 1 for rows in ordered):  # in GeNIe, a parent that is "off" has no effect at all
            parameters = np.array([*(row for rows in ordered for row in rows), noisy.leak], dtype=float)
            strengths = np.array([i for order in noisy.strengths for i in order])[:, None]
            return "noisymax", {"strengths": strengths, "parameters": parameters}
    return ("utility", {"utilities": node.rows}) if node.kind is Kind.UTILITY else ("cpt", {"probabilities": node.rows})


def _box(x: float, y: float) -> str:
    """The position element for a centre. Its corners are whole numbers, so the centre is right to half a unit."""
    left, top = round(x) - 40, round(y) - 20
    return element("position", f"{left} {top} {round(2 * x) - left} {round(2 * y) - top}")


def _comment(text: str) -> list[str]:
    return [element("comment", text.replace("\\", "\\\\").replace("\n", "\\n"))] if text else []
