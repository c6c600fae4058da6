"""Writing Hugin's NET."""

import re
from collections.abc import Iterator

from networks.core.formats.blocks import string
from networks.core.formats.printing import bracketed, printed_rows
from networks.core.formats.spelling import NETWORK, Alphabet, Spelling, stated
from networks.core.network import Network
from networks.core.node import Kind

_KEYWORDS = "net|class|node|decision|utility|function|instance|discrete|continuous|potential|data|experience"
_DECLARATIONS = {Kind.CHANCE: "node", Kind.DECISION: "decision", Kind.UTILITY: "utility"}

# pyAgrum cannot read a quote inside a string, and tells outcomes apart by their ASCII characters alone.
ALPHABET = Alphabet(
    node=re.compile(rf"(?!(?:{_KEYWORDS})$)[A-Za-z_][A-Za-z0-9_]*"),
    outcome=re.compile(r'(?!\s)[^"\\\t]+(?<!\s)'),
    network=re.compile(r'(?!\s)[^"\\\t]+(?<!\s)'),
    text=lambda text: text.replace('"', "'").strip(),
    told_apart_by=lambda name: name.encode("ascii", "ignore").decode(),
)


def write(network: Network, spelling: Spelling) -> Iterator[str]:
    yield "net\n{\n    node_size = (80 40);"
    yield from _attributes(spelling, NETWORK, name=network.name, HR_Desc=network.description)
    yield "}"
    for node in network:
        yield f"\n{_DECLARATIONS[node.kind]} {node.name}\n{{"
        if node.outcomes:
            yield f"    states = ({' '.join(map(string, node.outcomes))});"
        if node.position:
            yield f"    position = ({round(node.position[0])} {round(-node.position[1])});"
        yield from _attributes(spelling, node.name, label=node.title, HR_Desc=node.description)
        yield "}"
    for node in network:
        yield f"\npotential ({' | '.join(filter(None, [node.name, ' '.join(node.parents)]))})\n{{"
        if node.has_table:
            yield f"    data = {bracketed(node, printed_rows(node.rows), '')};"
        yield "}"


def _attributes(spelling: Spelling, owner: str, **texts: str) -> Iterator[str]:
    return (f"    {key} = {string(text)};" for key, text in stated(spelling, owner, **texts))
