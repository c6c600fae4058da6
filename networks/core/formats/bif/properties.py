"""The free-text properties of BIF and XMLBIF, which by custom read `key = value`."""

import re
from collections.abc import Iterator

from networks.core.formats.parsing.parsed_file import ParsedFile, ParsedNode, position_in
from networks.core.formats.spelling import NETWORK, PROPERTY, Spelling, properties_of
from networks.core.network import Network
from networks.core.node import Node

_PROPERTY = re.compile(r"\s*+(\w*+)\s*+(=?)(.*)", re.DOTALL)
_LONGEST_DESCRIPTION = 10_000
"""Past this length, no further property is added to a description."""
_TITLES = ("label", "title")
_DESCRIPTIONS = ("description", "comment", "detailed", "short")


def read_property(parsed: ParsedFile, node: ParsedNode | None, text: str) -> None:
    """Take one property of a node or, without one, of the network."""
    found = _PROPERTY.match(_unquoted(text))
    assert found
    key, is_pair, value = found[1].lower(), bool(found[2]), _unquoted(found[3])
    owner, name = (node, node.name) if node else (parsed, NETWORK)
    if not (value or (key and not is_pair)):
        return
    if node and key == "position":
        node.position = position_in(value)
    elif key == PROPERTY:
        parsed.originals[name] = value
    elif key == "observed":
        parsed.not_kept("Findings", name)
    elif is_pair and key in _TITLES:
        owner.title = value
    elif (key in _DESCRIPTIONS if is_pair else node) and len(owner.description) < _LONGEST_DESCRIPTION:
        # aGrUM's older files have a node's description as a property by itself.
        owner.description += f"\n\n{value if is_pair else _unquoted(text)}"
    else:
        parsed.not_kept(f'The property "{key}"', name)


def node_properties(node: Node, spelling: Spelling) -> Iterator[tuple[str, str]]:
    position = node.position and "({:.10g}, {:.10g})".format(*node.position)
    return properties_of(spelling, node.name, label=node.title, description=node.description, position=position)


def network_properties(network: Network, spelling: Spelling) -> Iterator[tuple[str, str]]:
    return properties_of(spelling, NETWORK, description=network.description)


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text
