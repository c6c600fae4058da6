"""Writing BIF, in the dialect that most tools read: unquoted names and labelled rows."""

import re
from collections.abc import Iterator

from networks.core.formats.bif.properties import network_properties, node_properties
from networks.core.formats.spelling import Alphabet, Spelling
from networks.core.formats.syntax.printing import printed_blocks, row_labels
from networks.core.network import Network

_IDENTIFIER = r"(?!(?:network|variable|probability|property|type|discrete|default|table)$)[A-Za-z_][A-Za-z0-9_.-]*"
_PLAIN = str.maketrans('"\\\n\r;{}', "'/  ,()")

ALPHABET = Alphabet(
    node=re.compile(_IDENTIFIER),
    outcome=re.compile(rf"{_IDENTIFIER}|-?[0-9]{{1,9}}|[0-9]+[A-DF-Za-df-z][A-Za-z0-9_]*"),
    network=re.compile(_IDENTIFIER),
    text=lambda text: text.translate(_PLAIN).strip(),
)


def write(network: Network, spelling: Spelling) -> Iterator[str]:
    yield f"network {network.name} {{"
    yield from (f'  property {key} = "{value}";' for key, value in network_properties(network, spelling))
    yield "}"
    for node in network:
        yield f"variable {node.name} {{"
        yield f"  type discrete [ {node.width} ] {{ {', '.join(node.outcomes)} }};"
        yield from (f'  property {key} = "{value}";' for key, value in node_properties(node, spelling))
        yield "}"
    for node in network:
        blocks = printed_blocks(node.rows, ", ")
        if node.parents:
            yield f"probability ( {node.name} | {', '.join(node.parents)} ) {{"
            labels = row_labels([network[parent].outcomes for parent in node.parents], ", ")
            for rows in blocks:
                yield "\n".join([f"  ({label}) {row};" for row, label in zip(rows, labels, strict=False)])
        else:
            yield f"probability ( {node.name} ) {{\n  table {next(blocks)[0]};"
        yield "}"
