"""Reading Netica's DNE.

bnet asia { node lung { kind = NATURE; states = (yes, no); parents = (smoke); probs = (0.1, 0.9, 0.01, 0.99); }; };
"""

import re
from itertools import pairwise
from math import nan, prod

import numpy as np

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.names import name_fault
from networks.core.formats.parsing.outcomes import named_outcomes, told_apart
from networks.core.formats.parsing.parsed_file import ParsedFile, ParsedNode, position_in
from networks.core.formats.report import Note, Topic
from networks.core.formats.spelling import NETWORK, PROPERTY
from networks.core.formats.syntax.braces import STRING, Block, items, read_blocks, unquoted
from networks.core.formats.syntax.scanner import C_COMMENT, Scanner, at_line, is_number, numbers, on_line, words
from networks.core.node import Kind

_KINDS = {"NATURE": Kind.CHANCE, "DISCONNECTED": Kind.CHANCE, "DECISION": Kind.DECISION, "UTILITY": Kind.UTILITY}
_DECLARATION = re.compile(r"(define )?(?:node|param) ([^\s(]+) ?(?:\((.*)\))?", re.DOTALL)
_UNDEFINED = {"@imposs", "@undef", "*"}
_SAYS_NOTHING = {
    "discrete",
    "chance",
    "measure",
    "delays",
    "belief",
    "whenchanged",
    "autoupdate",
    "AutoCompile",
    "ElimOrder",
}
_MEANINGS = {
    "evidence": "Findings",
    "equation": "Equations",
    "numcases": "Experience counts",
    "levels": "Outcomes' values",
    "EqnDirty": "The warning that a table is older than its equation",
}


def read(text: str) -> ParsedFile:
    blocks = read_blocks(Scanner(text, f'[^"/]++|{STRING}|/(?![/*])', C_COMMENT))
    if len(blocks) != 1 or blocks[0].keyword != "bnet":
        raise at_line(blocks[-1].line if blocks else 1, 'Expected one network, as in "bnet name { ... };".')
    (net,) = blocks
    parsed = ParsedFile(net.head.partition(" ")[2], unquoted(net.pop("title")), unquoted(net.pop("comment")))
    declared: dict[str, Block] = {}
    others, bytes_left = [], limits.UPLOAD_BYTES
    for block in net.blocks:
        if found := _DECLARATION.fullmatch(block.head):
            with on_line(block.line):
                bytes_left -= _inherit(block, items(found[3] or ""), declared, bytes_left)
                declared[found[2]] = block
                if not found[1]:
                    _declare(parsed, found[2], block)
        elif block.keyword in ("node", "param"):
            raise at_line(block.line, f'Expected "node" and one name, and found {block.head[:40]!r}.')
        else:
            others.append(block)
    _note_unread(parsed, Block(net.head, net.line, net.fields, net.lines, others), NETWORK)
    for node in parsed.nodes.values():
        if any(parent in declared and parent not in parsed.nodes for parent in node.parents):
            parsed.refuse("nodes with a constant as a parent", node.name, node.line)
    parsed.check_structure()
    for node in parsed.nodes.values():
        _read_table(parsed, node, declared[node.name])
    return parsed


def _inherit(block: Block, classes: list[str], declared: dict[str, Block], bytes_left: int) -> int:
    """Give a node the fields that it does not state from the classes after its name, and return their size."""
    size, own = 0, set(block.fields)
    for name in classes:
        if name not in declared:
            raise Error(f'"{block.head[:80]}" inherits from "{name[:80]}", which is not defined before it.')
        size += sum(len(key) + len(value) for key, value in declared[name].fields.items())
        if size > bytes_left:
            raise TooLarge(f"The nodes inherit more than the limit of {limits.UPLOAD_BYTES // limits.MIB} MiB in all.")
        for key, value in declared[name].fields.items():
            if key not in own and block.fields.setdefault(key, value) != value:
                raise Error(f'"{block.head[:80]}" inherits two different values of "{key[:80]}". State the right one.')
        block.lines = declared[name].lines | block.lines
    return size


def _declare(parsed: ParsedFile, name: str, stated: Block) -> None:
    block = Block(stated.head, stated.line, dict(stated.fields), stated.lines, stated.blocks)
    kind = block.pop("kind").upper() or "NATURE"
    if kind in ("CONSTANT", "ASSUME"):
        return parsed.not_kept("Constants and notes, which are not variables", name)
    if kind not in _KINDS:
        return parsed.refuse(f"nodes of the kind {kind[:40]}", name, block.line)
    if block.fields.get("delays", "").strip("(0.,) \t\n"):
        parsed.refuse("arcs with time delays, which make it dynamic", name, block.line)
    node = parsed.declare(name, block.line, _KINDS[kind])
    node.parents = items(block.pop("parents"))
    node.title, node.description = unquoted(block.pop("title")), unquoted(block.pop("comment"))
    for visual in block.blocks:
        node.position = node.position or position_in(visual.fields.get("center", ""))
    if node.kind is not Kind.UTILITY:
        labels, count = [unquoted(item) for item in items(block.pop("states"))], block.pop("numstates")
        node.outcome_titles = [unquoted(item) for item in items(block.pop("statetitles"))]
        levels = block.fields.get("levels", "") if labels or any(node.outcome_titles) else block.pop("levels")
        stated_count = int(count) if re.fullmatch("[0-9]{1,9}", count) else 0 if levels else len(node.outcome_titles)
        node.outcomes = named_outcomes(labels, levels, _is_continuous(block), stated_count)
        if not labels and len(node.outcome_titles) == len(node.outcomes):
            titled = zip(node.outcome_titles, node.outcomes, strict=True)
            node.outcomes = told_apart([other if name_fault(title) else title.strip() for title, other in titled])
        if _is_continuous(block) and not node.outcomes:
            parsed.refuse("continuous nodes without levels", name, block.line)
    elif not _is_continuous(block):
        block.pop("levels")  # they go into its table
    if block.pop("functable") + block.pop("probs") and node.kind is Kind.DECISION:
        parsed.not_kept("Stored policies", name)
    return _note_unread(parsed, block, name)


def _is_continuous(block: Block) -> bool:
    return block.fields.get("discrete", "").upper() == "FALSE"


def _note_unread(parsed: ParsedFile, block: Block, owner: str) -> None:
    for inner in block.blocks:
        if inner.keyword in ("node", "param"):
            raise at_line(inner.line, f'A node begins inside "{block.head[:80]}". Is a closing brace missing?')
        if original := inner.pop(PROPERTY):
            parsed.originals[owner] = unquoted(original)
        if inner.keyword == "user" and inner.fields:
            parsed.not_kept("User fields", owner)
        elif inner.blocks or inner.fields.keys() - {"center"}:
            parsed.not_kept("Display settings and node sets")
    for key in block.fields:
        if key not in _SAYS_NOTHING:
            parsed.not_kept(_MEANINGS.get(key, f'The field "{key}"'), owner)


def _read_table(parsed: ParsedFile, node: ParsedNode, block: Block) -> None:
    stated = [key for key in ("probs", "functable") if block.fields.get(key, "").strip("() ")]
    if node.kind is Kind.DECISION or not stated:
        return
    is_function = node.kind is Kind.UTILITY or block.fields.get("chance", "").upper() == "DETERMIN"
    key = stated[-1 if is_function else 0]
    count, width, node.line = prod(node.shape[:-1]), node.shape[-1], block.lines[key]
    with on_line(node.line):
        if key == "probs" and node.kind is Kind.UTILITY:
            raise Error(f'The utility "{node.name}" has probabilities, and needs a "functable" of numbers.')
        entries = _probabilities(node, block.fields[key]) if key == "probs" else node.entries(block.fields[key], count)
        node.missing = np.array([item in _UNDEFINED for item in entries]).reshape(count, -1).sum(axis=1) > 0
        if key == "functable" and node.kind is Kind.CHANCE:
            spans = _spans(node, block)
            index = {item: _index(node, spans, item) for item in dict.fromkeys(entries) if item not in _UNDEFINED}
            rows = np.eye(width)[[index.get(item, 0) for item in entries]]
        else:
            meant = dict.fromkeys(_UNDEFINED, "0") | (_utility_levels(block) if node.kind is Kind.UTILITY else {})
            rows = np.array(numbers([meant.get(item, item) for item in entries])).reshape(count, -1)
    if rows.shape[1] < width:
        with np.errstate(all="ignore"):
            rows = np.column_stack([rows, np.fmax(0, 1 - rows.sum(axis=1)).round(15)])
        message = f'"{node.name}" leaves out the last probability of each row, as old files do. It is the remainder.'
        parsed.notes.append(Note(Topic.INTERPRETED, message, (node.name,)))
    rows[node.missing] = 0
    node.rows = rows


def _probabilities(node: ParsedNode, text: str) -> list[str]:
    """The entries of `probs`, where `#2` may stand for a whole row that is certain of that outcome."""
    size, width = prod(node.shape), node.shape[-1]
    if "#" not in text:
        return node.entries(text, size, size - size // width)
    entries: list[str] = []
    for item in words(text, size):
        if item.startswith("#") and len(entries) % width == 0 and len(entries) < size:
            certain = _index(node, [], item)
            entries += ["1" if i == certain else "0" for i in range(width)]
        else:
            entries.append(item)
    return node.entries(" ".join(entries), size)


def _utility_levels(block: Block) -> dict[str, str]:
    """The numbers that a discrete utility's table may give by `#index`, or by the name of a state."""
    levels = [] if _is_continuous(block) else words(block.fields.get("levels", ""), limits.OUTCOMES)
    named = dict(zip(items(block.fields.get("states", "")), levels, strict=False))
    return named | {f"#{index}": level for index, level in enumerate(levels)}


def _spans(node: ParsedNode, block: Block) -> list[list[float]]:
    """The lowest and the highest value of each outcome."""
    levels = numbers(words(block.fields.get("levels", ""), limits.OUTCOMES + 1)) or range(len(node.outcomes))
    spans = [sorted(pair) for pair in pairwise(levels)] if _is_continuous(block) else [[x, x] for x in levels]
    return spans if len(spans) == len(node.outcomes) else []


def _index(node: ParsedNode, spans: list[list[float]], item: str) -> int:
    """The outcome that a function table gives by its name, by `#index` or by a value."""
    if unquoted(item) in node.outcomes:
        return node.outcomes.index(unquoted(item))
    if re.fullmatch("#[0-9]{1,9}", item) and int(item[1:]) < len(node.outcomes):
        return int(item[1:])
    value = float(item) if is_number(item) else nan
    # A single value comes before an interval that begins at it, and that before one that ends at it.
    if found := [(low < high, value == high, i) for i, (low, high) in enumerate(spans) if low <= value <= high]:
        return min(found)[-1]
    raise Error(f'The table of "{node.name}" holds {item[:40]!r}, which is none of its outcomes.')
