"""Writing GeNIe's XDSL."""

import re
from collections.abc import Iterator

import numpy as np

from networks.core.formats.elements import DECLARATION, element
from networks.core.formats.printing import parents_first, printed_rows
from networks.core.formats.spelling import NETWORK, PROPERTY, Alphabet, Spelling
from networks.core.network import Network
from networks.core.node import Kind, Node

_IDENTIFIER = re.compile("[A-Za-z][A-Za-z0-9_]*")
_LOOK = ('<interior color="e5f6f7" />', '<outline color="000080" />', '<font color="000000" name="Arial" size="8" />')

ALPHABET = Alphabet(_IDENTIFIER, _IDENTIFIER, _IDENTIFIER, has_outcome_titles=True)


def write(network: Network, spelling: Spelling) -> Iterator[str]:
    yield from (DECLARATION, element("smile", version="1.0", id=network.name, numsamples="10000"))
    if NETWORK in spelling:
        yield f"\t<properties>{element('property', spelling[NETWORK].encoded, id=PROPERTY)}</properties>"
    yield "\t<nodes>"
    for node in parents_first(network):
        tag, numbers = _definition(node)
        parts = [
            element("state", "", id=id, label=title)
            for id, title in zip(node.outcomes, node.outcome_titles, strict=True)
        ]
        parts += [element(key, text) for key, text in ({"parents": " ".join(node.parents)} | numbers).items() if text]
        if node.name in spelling:
            parts.append(element("property", spelling[node.name].encoded, id=PROPERTY))
        yield "\n\t\t\t".join(["\t\t" + element(tag, id=node.name), *parts]) + f"\n\t\t</{tag}>"
    title = spelling[NETWORK].name if NETWORK in spelling else network.name
    yield "\t</nodes>\n\t<extensions>\n\t\t" + element("genie", version="1.0", app="BayesKeep", name=title)
    yield from (f"\t\t\t{comment}" for comment in _comment(network.description))
    for i, node in enumerate(network):
        # GeNIe needs a position, so a node without one gets a place in a grid.
        box = _box(*node.position or (100 + i % 10 * 120, 50 + i // 10 * 80))
        parts = [element("name", node.label), *_LOOK, box, *_comment(node.description)]
        yield "\n\t\t\t\t".join(["\t\t\t" + element("node", id=node.name), *parts]) + "\n\t\t\t</node>"
    yield "\t\t</genie>\n\t</extensions>\n</smile>"


def _definition(node: Node) -> tuple[str, dict[str, str]]:
    """The node's tag, and the texts of the elements that hold its numbers."""
    if node.weights is not None:
        return "mau", {"weights": " ".join(map(repr, map(float, node.weights)))}
    if node.kind is Kind.DECISION:
        return "decision", {}
    if noisy := node.noisy_max:
        ordered = [[effect[i] for i in order] for effect, order in zip(noisy.effects, noisy.strengths, strict=True)]
        if all(rows[-1][-1] == 1 for rows in ordered):  # in GeNIe, a parent that is "off" has no effect at all
            parameters = np.array([*(row for rows in ordered for row in rows), noisy.leak], dtype=float)
            strengths = " ".join(str(i) for order in noisy.strengths for i in order)
            return "noisymax", {"strengths": strengths, "parameters": " ".join(printed_rows(parameters))}
    entries = " ".join(printed_rows(node.rows))
    return ("utility", {"utilities": entries}) if node.kind is Kind.UTILITY else ("cpt", {"probabilities": entries})


def _box(x: float, y: float) -> str:
    """Its corners are whole numbers, so its centre is right to half a unit."""
    left, top = round(x) - 40, round(y) - 20
    return element("position", f"{left} {top} {round(2 * x) - left} {round(2 * y) - top}")


def _comment(text: str) -> list[str]:
    return [element("comment", text.replace("\\", "\\\\").replace("\n", "\\n"))] if text else []
