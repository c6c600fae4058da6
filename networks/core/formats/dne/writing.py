"""Writing Netica's DNE."""

import re
from collections.abc import Iterator

from networks.core.formats.spelling import NETWORK, PROPERTY, Alphabet, Spelling
from networks.core.formats.syntax.braces import string
from networks.core.formats.syntax.printing import bracketed, parents_first
from networks.core.network import Network
from networks.core.node import Kind, Node

_IDENTIFIER = re.compile("[A-Za-z][A-Za-z0-9_]*")
_KINDS = {
    Kind.CHANCE: ("NATURE", "TRUE", "CHANCE"),
    Kind.DECISION: ("DECISION", "TRUE", "DETERMIN"),
    Kind.UTILITY: ("UTILITY", "FALSE", "DETERMIN"),
}

ALPHABET = Alphabet(_IDENTIFIER, _IDENTIFIER, _IDENTIFIER, longest=30, has_outcome_titles=True)


def write(network: Network, spelling: Spelling) -> Iterator[str]:
    yield f"// ~->[DNET-1]->~\n\nbnet {network.name} {{"
    yield from _texts(spelling, NETWORK, comment=network.description)
    if any(node.position for node in network):
        yield "\tvisual V1 {\n\t\tdefdispform = BELIEFBARS;\n\t\tnodelabeling = TITLE;\n\t\t};"
    for node in parents_first(network):
        yield from _node(node, spelling)
    yield "};"


def _node(node: Node, spelling: Spelling) -> Iterator[str]:
    yield f"\nnode {node.name} {{"
    yield "\tkind = {};\n\tdiscrete = {};\n\tchance = {};".format(*_KINDS[node.kind])
    if node.outcomes:
        yield f"\tstates = ({', '.join(node.outcomes)});"
    if any(node.outcome_titles):
        yield f"\tstatetitles = ({', '.join(map(string, node.outcome_labels))});"
    yield f"\tparents = ({', '.join(node.parents)});"
    if node.has_table:
        key = "functable" if node.kind is Kind.UTILITY else "probs"
        yield f"\t{key} ="
        yield from bracketed(node, ",")
    yield from _texts(spelling, node.name, title=node.title, comment=node.description)
    if node.position:
        yield "\tvisual V1 {{\n\t\tcenter = ({}, {});\n\t\t}};".format(*map(round, node.position))
    yield "\t};"


def _texts(spelling: Spelling, owner: str, **texts: str) -> Iterator[str]:
    yield from (f"\t{key} = {string(text)};" for key, text in texts.items() if text)
    if owner in spelling:
        yield f"\tuser U1 {{\n\t\t{PROPERTY} = {string(spelling[owner].encoded)};\n\t\t}};"
