"""Writing Hugin's NET."""

import re
from collections.abc import Iterator

from networks.core.formats.net.reading import ORIGIN
from networks.core.formats.spelling import NETWORK, Alphabet, Spelling, properties_of
from networks.core.formats.syntax.braces import string
from networks.core.formats.syntax.printing import bracketed
from networks.core.network import Network
from networks.core.node import Kind

_MARGIN = 20
_KEYWORDS = "net|class|node|decision|utility|function|instance|discrete|continuous|potential|data|experience"
_DECLARATIONS = {Kind.CHANCE: "node", Kind.DECISION: "decision", Kind.UTILITY: "utility"}

# pyAgrum cannot read a quote inside a string.
ALPHABET = Alphabet(
    node=re.compile(rf"(?!(?:{_KEYWORDS})$)[A-Za-z_][A-Za-z0-9_]*"),
    outcome=re.compile(r'(?!\s)[^"\\\t]+(?<!\s)'),
    network=re.compile(r'(?!\s)[^"\\\t]+(?<!\s)'),
    text=lambda text: text.replace('"', "'").strip(),
)


def write(network: Network, spelling: Spelling) -> Iterator[str]:
    yield "net\n{\n    node_size = (80 40);"
    # Hugin's y grows upwards, and UnBBayes draws every node at a position below zero on one line.
    positions = [node.position for node in network if node.position]
    left = max(_MARGIN - round(min((x for x, _ in positions), default=0)), 0)
    top = _MARGIN + round(max((y for _, y in positions), default=0))
    origin = {ORIGIN: f"{left} {top}" if positions else ""}
    yield from _attributes(spelling, NETWORK, name=network.name, HR_Desc=network.description, **origin)
    yield "}"
    for node in network:
        yield f"\n{_DECLARATIONS[node.kind]} {node.name}\n{{"
        if node.outcomes:
            yield f"    states = ({' '.join(map(string, node.outcomes))});"
        if node.position:
            yield f"    position = ({left + round(node.position[0])} {top - round(node.position[1])});"
        yield from _attributes(spelling, node.name, label=node.title, HR_Desc=node.description)
        yield "}"
    for node in network:
        yield f"\npotential ({' | '.join(filter(None, [node.name, ' '.join(node.parents)]))})\n{{"
        if node.has_table:
            yield "    data ="
            yield from bracketed(node, "")
        yield "}"


def _attributes(spelling: Spelling, owner: str, **texts: str) -> Iterator[str]:
    return (f"    {key} = {string(text)};" for key, text in properties_of(spelling, owner, **texts))
