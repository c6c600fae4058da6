"""The free-text properties of BIF and XMLBIF, which by custom read `key = value`."""

import re
from collections.abc import Iterator

from networks.core.formats.draft import Draft, DraftNode, point
from networks.core.formats.spelling import NETWORK, PROPERTY, Spelling, stated
from networks.core.network import Network
from networks.core.node import Node

_PROPERTY = re.compile(r"\s*+(\w*+)\s*+(=?)(.*)", re.DOTALL)
_LONGEST = 100_000
_TITLES = ("label", "title")
_DESCRIPTIONS = ("description", "comment", "detailed", "short")


def read_property(draft: Draft, node: DraftNode | None, text: str) -> None:
    """Take one property of a node or, without one, of the network."""
    found = _PROPERTY.match(_unquoted(text))
    assert found
    key, value = found[1].lower(), _unquoted(found[3])
    owner = node or draft
    if node and key == "position":
        node.position = point(value)
    elif node and key in _TITLES and found[2]:
        node.title = value
    elif key == PROPERTY:
        draft.originals[node.name if node else NETWORK] = value
    elif key in _DESCRIPTIONS and found[2]:
        owner.description = "\n\n".join(filter(None, [owner.description[:_LONGEST], value]))
    elif key == "observed":
        draft.drop("Findings", node.name if node else "")
    elif found[2] or not node:
        draft.drop(f'The property "{key}"', node.name if node else "")
    else:
        node.description = "\n\n".join(filter(None, [node.description[:_LONGEST], _unquoted(text)]))


def node_properties(node: Node, spelling: Spelling) -> Iterator[tuple[str, str]]:
    position = node.position and "({:.10g}, {:.10g})".format(*node.position)
    return stated(spelling, node.name, label=node.title, description=node.description, position=position)


def network_properties(network: Network, spelling: Spelling) -> Iterator[tuple[str, str]]:
    return stated(spelling, NETWORK, description=network.description)


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text
