"""Reading BIF: one parser for the dialects of JavaBayes, bnlearn, pgmpy and aGrUM.

    variable lung { type discrete [ 2 ] { yes, no }; property position = (10, 20); }
    probability ( lung | smoke ) { (yes) 0.1, 0.9; default 0.01, 0.99; }

Names may be quoted, and commas and the bar are optional. In place of labelled rows there may be one `table`.
"""

import re
from math import prod

import numpy as np

from groundwork import limits
from groundwork.errors import Error
from groundwork.wording import counted, quoted, row_name
from networks.core.formats.draft import Draft, DraftNode
from networks.core.formats.properties import read_property
from networks.core.formats.report import Note, Topic
from networks.core.formats.scanner import Scanner, at_line, numbers, words
from networks.core.node import Array
from networks.core.validation import ROUNDING


def _up_to(signs: str) -> str:
    return rf'(?:[^"{signs}]++|"[^"]*+")*+'


_STRINGS_AND_COMMENTS = re.compile(r'"[^"]*+"|(/(?<!:/)/[^\n]*+|/\*.*?\*/)|/\*.*', re.DOTALL)
_BLOCK = re.compile(rf"\s*+(network|variable|probability)\b({_up_to('{};')})\{{", re.IGNORECASE)
_END = re.compile(r"\s*+\};?")
_PROPERTY = re.compile(rf"\s*+property\b({_up_to(';')});", re.IGNORECASE)
_TYPE = re.compile(
    rf"\s*+type\s++discrete\s*+(?:\[\s*+(\d{{1,9}})\s*+\])?\s*+\{{({_up_to('{}')})\}}\s*+;?", re.IGNORECASE
)
_CONTINUOUS = re.compile(r"\s*+type\s++continuous\b[^;]*+;", re.IGNORECASE)
_BODY = re.compile(_up_to("{}"))
_ROW = re.compile(rf"\s*+\(({_up_to(';')});")
_LIST = re.compile(r"\s*+(table|default)\b([^;{}]*+);", re.IGNORECASE)
_FAMILY = re.compile(rf"\((?:({_up_to('|')})\|)?(.*)\)", re.DOTALL)
_NAME = re.compile(r'"([^"]*+)"|([^\s,"]++)')


def read(text: str) -> Draft:
    scanner, draft = Scanner(text, _STRINGS_AND_COMMENTS), Draft()
    families = []
    while not scanner.at_end:
        line = scanner.line
        block = scanner.expect(_BLOCK, '"network", "variable" or "probability" with its opening brace')
        keyword, head = block[1].lower(), block[2].strip()
        if keyword == "probability":
            families.append((head, line, scanner.at))
            scanner.take(_BODY)
            scanner.expect(_END, "a closing brace")
        elif keyword == "variable":
            _read_declarations(scanner, draft, draft.declare(head.strip('"').strip(), line))
        else:
            draft.name = head.strip('"')
            _read_declarations(scanner, draft, None)

    bodies: dict[str, int] = {}
    for head, line, start in families:
        node = _read_family(draft, head, line)
        if bodies.setdefault(node.name, start) != start:
            raise at_line(line, f'"{node.name}" has a second table.')
    listed: list[tuple[DraftNode, Array]] = []
    for name, scanner.at in bodies.items():
        if (table := _read_body(scanner, draft, draft.nodes[name])) is not None:
            listed.append((draft.nodes[name], table))
    _place_tables(draft, listed)
    return draft


def _read_declarations(scanner: Scanner, draft: Draft, node: DraftNode | None) -> None:
    while not scanner.take(_END):
        if node and not node.outcomes and (found := scanner.take(_TYPE)):
            count = int(found[1] or found[2].count(",") + 1)
            node.outcomes = _names(found[2], min(count, limits.OUTCOMES) if found[1] else count)
            if found[1] and len(node.outcomes) != count <= limits.OUTCOMES:
                cause = f'"{node.name}" declares {counted(count, "outcome")}, and lists {len(node.outcomes):,}.'
                raise at_line(scanner.line_at(found.start(2)), cause)
        elif node and scanner.take(_CONTINUOUS):
            draft.refuse("continuous nodes", node.name, node.line)
        else:
            expected = '"type discrete", "property" or a closing brace' if node else '"property" or a closing brace'
            read_property(draft, node, scanner.expect(_PROPERTY, expected)[1])


def _names(text: str, expected: int) -> list[str]:
    """Unquoted names can hold spaces if commas part them."""
    if (
        '"' not in text
        and text.count(",") == expected - 1
        and len(names := [name.strip() for name in text.split(",")])
        and all(names)
    ):
        return names
    return [
        (found[1] or found[2] or "").strip()
        for found, _ in zip(_NAME.finditer(text), range(limits.OUTCOMES + 1), strict=False)
    ]


def _read_family(draft: Draft, head: str, line: int) -> DraftNode:
    if not (found := _FAMILY.fullmatch(head)):
        raise at_line(line, 'Expected a node and its parents in brackets, as in "probability ( a | b, c )".')
    names = []
    for part in filter(None, found.groups()):
        parted = _names(part, part.count(",") + 1)
        names += parted if all(name in draft.nodes for name in parted) else _names(part, 0)
    node = draft.node(names[0] if names else "", line)
    node.parents, node.line = names[1:], line
    return node


def _read_body(scanner: Scanner, draft: Draft, node: DraftNode) -> Array | None:
    """Give the node its labelled and default rows. A `table` is returned, since its order is not yet known."""
    shape = draft.shape(node)
    indices = [{outcome: i for i, outcome in enumerate(draft.nodes[parent].outcomes)} for parent in node.parents]
    labelled: dict[int, None] = {}
    items: list[str] = []
    lists: dict[str, Array] = {}
    while True:
        start = scanner.at
        try:
            if found := scanner.take(_ROW):
                label, _, stated = found[1].rpartition(")")
                row = _row(node, label, indices)
                if row in labelled:
                    raise Error(f"The row {row_name(node.name, draft.outline.given(node.name, row))} comes twice.")
                labelled[row] = None
                items += _entries(node, stated)
            elif scanner.take(_END):
                break
            elif (found := scanner.take(_LIST)) and (keyword := found[1].lower()) not in lists:
                lists[keyword] = (
                    draft.table(node, found[2]) if keyword == "table" else numbers(_entries(node, found[2]))
                )
            elif found:
                raise Error(f'"{node.name}" has a second "{found[1]}".')
            elif scanner.take(_PROPERTY):
                draft.drop("Properties of tables", node.name)
            else:
                break
        except Error as error:
            scanner.at = start
            raise at_line(scanner.line, error) from None
    if scanner.at == start:
        scanner.fail('a row, "table" or "default" that ends in a semicolon')

    count = prod(shape[:-1])
    node.rows = np.zeros((count, shape[-1]))
    if "default" in lists:
        node.rows[:] = lists["default"]
    if len(labelled) < count:
        node.missing = np.full(count, "default" not in lists or "table" in lists)
        node.missing[list(labelled)] = False
    if labelled:
        try:
            node.rows[list(labelled)] = numbers(items).reshape(-1, shape[-1])
        except Error as error:
            raise at_line(node.line, f'In the table of "{node.name}", {error}') from None
    return lists.get("table")


def _row(node: DraftNode, label: str, indices: list[dict[str, int]]) -> int:
    outcomes = _names(label, len(indices))
    if len(outcomes) != len(indices):
        raise Error(
            f'A row of "{node.name}" needs {counted(len(indices), "outcome")} in brackets, one for each parent.'
        )
    row = 0
    for parent, outcome, index in zip(node.parents, outcomes, indices, strict=True):
        if outcome not in index:
            raise Error(f'"{parent}" has no outcome "{outcome[:80]}". Its outcomes are {quoted(index)}.')
        row = row * len(index) + index[outcome]
    return row


def _entries(node: DraftNode, text: str) -> list[str]:
    items = words(text, len(node.outcomes))
    if len(items) != len(node.outcomes):
        raise Error(f'A row of "{node.name}" needs {counted(len(node.outcomes), "number")} and then a semicolon.')
    return items


def _place_tables(draft: Draft, listed: list[tuple[DraftNode, Array]]) -> None:
    """A `table` has the node's own outcome slowest, but some are typed row by row. Decide once for the file.

    Many tables sum to one both ways, so only those that sum to one in just one way count.
    """
    both_ways = [(node, rows, rows.reshape(rows.shape[::-1]).T) for node, rows in listed]
    votes = {(_are_distributions(rows), _are_distributions(turned)) for node, rows, turned in both_ways if node.parents}
    by_row = (True, False) in votes and (False, True) not in votes
    for node, rows, turned in both_ways:
        if node.rows is not None and node.missing is not None:
            node.rows[node.missing] = (rows if by_row else turned)[node.missing]
            node.missing = None
    if votes:
        order = "fastest (row by row), since they sum to one only that way" if by_row else "slowest, as in JavaBayes"
        draft.notes.append(Note(Topic.INTERPRETED, f"Tables were read with the node's own outcome changing {order}."))


def _are_distributions(rows: Array) -> bool:
    with np.errstate(all="ignore"):
        sums = rows.sum(axis=1)
        return bool(((abs(sums - 1) <= ROUNDING) | (abs(sums / 100 - 1) <= ROUNDING)).all())
