"""Reading Hugin's NET.

node lung { label = "Lung cancer"; states = ("yes" "no"); position = (10 20); }
potential (lung | smoke) { data = ((0.1 0.9) (0.01 0.99)); }
"""

import re

from groundwork.errors import Error
from networks.core.formats.parsing.outcomes import named_outcomes, told_apart
from networks.core.formats.parsing.parsed_file import ParsedFile, position_in
from networks.core.formats.spelling import NETWORK, PROPERTY
from networks.core.formats.syntax.braces import STRING, Block, items, read_blocks, unquoted
from networks.core.formats.syntax.scanner import Scanner, at_line, on_line
from networks.core.node import Kind

ORIGIN = "bayeskeep_origin"
"""The attribute in which an export says where the point (0, 0) of our drawing lies among its positions."""

_KINDS = {
    "node": Kind.CHANCE,
    "discrete node": Kind.CHANCE,
    "decision": Kind.DECISION,
    "discrete decision": Kind.DECISION,
    "utility": Kind.UTILITY,
}
_REFUSED = {
    "continuous node": "continuous nodes",
    "function": "function nodes",
    "discrete function": "function nodes",
    "instance": "instances of other networks",
    "temporal": "temporal clones, which make it dynamic",
    "temporal_clone": "temporal clones, which make it dynamic",
}
_NAME = r"[^\s:]++(?: (?!(?:node|decision|utility|potential)\b)[\w-]++)*+"  # pgmpy leaves the spaces in a name
_DECLARATION = re.compile(rf"({'|'.join([*_KINDS, *_REFUSED])}) ({_NAME})(.*)", re.DOTALL)
_FAMILY = re.compile(r"potential ?\( ?([^|]+?) ?(?:\|(.*))?\)", re.DOTALL)
_UNBBAYES = re.compile("UnBBayes_|tree$")
_SETTINGS = re.compile(
    rf"HR_(?!State)|HRUNTIME_|node_size$|{_UNBBAYES.pattern}"
    r"|DSLx|ID$|software$|diagnosistype$|excludepolicy$|is[a-z]+variable$|[a-z]+enginegenerator"  # SamIam and aGrUM
)


def read(text: str) -> ParsedFile:
    parsed = ParsedFile(rows_are_weights=True)
    blocks = read_blocks(Scanner(text, f'[^"%]++|{STRING}', r"%[^\n]*+"))
    classes = [block for block in blocks if block.keyword == "class"]
    blocks += [inner for block in classes for inner in block.blocks]
    # Hugin's y grows upwards. UnBBayes has it downwards, as we do.
    downwards = 1 if any(_UNBBAYES.match(key) for block in blocks for key in block.fields) else -1
    potentials, origin = [], (0.0, 0.0)
    for block in blocks:
        if block.keyword == "potential":
            potentials.append(block)
        elif block.head == "net" or block.keyword == "class":
            parsed.name = unquoted(block.pop("name")) or block.head.partition(" ")[2]
            parsed.title, parsed.description = unquoted(block.pop("label")), unquoted(block.pop("HR_Desc"))
            origin = position_in(unquoted(block.pop(ORIGIN))) or origin
            _note_unread(parsed, block, NETWORK)
        elif len(classes) > 1 and block.keyword != "instance":
            continue
        else:
            with on_line(block.line):
                _declare(parsed, block, origin, downwards)
    parsed.check_supported()
    if len(classes) > 1:
        raise at_line(classes[1].line, "The file holds more than one class. Save the one that you want by itself.")

    owners: dict[str, Block] = {}
    for block in potentials:
        family = _FAMILY.fullmatch(block.head)
        if not family or (" " in family[1] and family[1] not in parsed.nodes):
            raise at_line(block.line, 'Expected one node and its parents, as in "potential (a | b c)".')
        node = parsed.node(family[1], block.line)
        node.parents, node.line = items(family[2] or ""), block.line
        if owners.setdefault(node.name, block) is not block:
            raise at_line(block.line, f'"{node.name}" has a second potential.')
    parsed.join_spaced_parents()
    parsed.check_structure()
    if not classes:  # whose closing brace shows that the file is whole
        parsed.check_not_cut_off(list(owners), text.count("\n") + 1, "potential")
    for name, block in owners.items():
        node, data = parsed.nodes[name], block.pop("data").strip("() \t\n")
        if data and node.kind is Kind.DECISION:
            parsed.not_kept("Stored policies", name)
        elif data:
            node.line = block.lines["data"]
            with on_line(node.line):
                node.rows = node.listed_rows(data)
        _note_unread(parsed, block, name)
    return parsed


def _declare(parsed: ParsedFile, block: Block, origin: tuple[float, float], downwards: int) -> None:
    found = _DECLARATION.fullmatch(block.head)
    if found and found[1] in _REFUSED:
        return parsed.refuse(_REFUSED[found[1]], found[2], block.line)
    if not found or found[3]:
        raise Error(f'Expected "node", "decision", "utility" or "potential", and found {block.head[:40]!r}.')
    node = parsed.declare(found[2], block.line, _KINDS[found[1]])
    node.title, node.description = unquoted(block.pop("label")), unquoted(block.pop("HR_Desc"))
    if position := position_in(block.pop("position")):
        node.position = position[0] - origin[0], downwards * (position[1] - origin[1]) + 0.0
    labels, subtype = [unquoted(label) for label in items(block.pop("states"))], block.pop("subtype")
    if subtype == "boolean" and not any(labels):
        labels = ["false", "true"]
    if node.kind is not Kind.UTILITY:
        values = block.fields.get("state_values", "") if any(labels) else block.pop("state_values")
        node.outcomes = told_apart(named_outcomes(labels, values, subtype == "interval"))
    return _note_unread(parsed, block, node.name)


def _note_unread(parsed: ParsedFile, block: Block, owner: str) -> None:
    if original := block.pop(PROPERTY):
        parsed.originals[owner] = unquoted(original)
    if block.blocks and block.keyword != "class":
        raise at_line(block.blocks[0].line, f'A block begins inside "{block.head[:80]}". Is a closing brace missing?')
    for key, value in block.fields.items():
        if _SETTINGS.match(key):
            parsed.not_kept("Display and program settings")
        elif value.strip('"() '):
            parsed.not_kept(f'The attribute "{key}"', owner)
