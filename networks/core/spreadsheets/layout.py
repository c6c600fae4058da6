"""Working out which outcomes each number in a spreadsheet is for.

Every table is read the same way. Some columns hold the outcomes of a node, and so label the rows. Some
heading rows hold the outcomes of a node, and so label the other columns. A list with one row for each cell
has no such heading row, and one column of numbers. Titles and footnotes are left out.
"""

from dataclasses import dataclass
from typing import NoReturn

from groundwork.wording import listed, quoted, suggestion
from networks.core.node import Node
from networks.core.spreadsheets.cells import Place, cell_name, in_cell
from networks.core.spreadsheets.names import folded, is_total
from networks.core.spreadsheets.sheet import TOTAL, Sheet
from networks.core.spreadsheets.typed_numbers import is_number
from networks.core.spreadsheets.units import Unit, stated_unit

_NAMES_NO_NODE = {"", "outcome", "outcomes", "state", "states", "value", "level", "category", "row labels"}


@dataclass(frozen=True)
class Layout:
    down: list[Node]
    """The nodes whose outcomes label the rows."""
    across: list[Node]
    rows: dict[int, tuple[int, ...]]
    """The outcomes of `down` in each row of the table."""
    columns: dict[int, tuple[int, ...]]
    left_out: list[int]
    """The other columns that hold something."""

    @property
    def nodes(self) -> list[Node]:
        return [*self.down, *self.across]


def read_layout(sheet: Sheet, in_order: bool) -> Layout:
    """Find the columns and heading rows that label the numbers.

    With `in_order`, nodes that the table does not name are the sheet's nodes, first down and then across.
    """
    others = [column for column in range(sheet.width) if column not in sheet.named]
    unnamed = [column for column in others if _holds_outcomes(sheet, column)]
    others = [column for column in others if column not in unnamed]
    lacks_a_node = in_order and len(sheet.named) + len(unnamed) < len(sheet.vocabulary.nodes)
    levels = _levels(sheet, others, lacks_a_node)
    numeric = _cross_columns(sheet, levels[0], others) if levels else [_only_column(sheet, others)]

    used = list(sheet.named.values())
    across: list[Node] = []
    columns: dict[int, tuple[int, ...]] = dict.fromkeys(numeric, ())
    for row in levels:
        places = _spanned(sheet, row, numeric)
        node = _owner(sheet, list(places.values()), used, -1 if in_order else None)
        across.insert(0, node)
        for column, place in places.items():
            is_size = stated_unit(sheet[place]) is Unit.COUNTS and node not in sheet.owners(sheet[place])
            columns[column] = (TOTAL if is_size else sheet.index(node, place), *columns[column])
    labels = dict(sheet.named)
    for column in unnamed:
        heading = sheet[sheet.heading, column]
        if folded(heading) not in _NAMES_NO_NODE and not sheet.vocabulary.mentioned(across, heading):
            _refuse_heading(sheet, column)
        labels[column] = _owner(sheet, sheet.sample(column), used, 0 if in_order else None)
    labels = dict(sorted(labels.items()))
    for column in others:
        names_another = sheet.vocabulary.node(sheet[sheet.heading, column]) not in (None, *used)
        if (names_another and not (levels and column in numeric)) or (not used and column not in numeric):
            _refuse_heading(sheet, column)
    if not used:
        _refuse_heading(sheet, numeric[0])
    if len(set(used)) < len(used):
        column = next(column for column, node in reversed(labels.items()) if used.count(node) > 1)
        raise in_cell((sheet.heading, column), f'"{labels[column].name}" has a second column.')
    _refuse_overflow(sheet, numeric[-1] + 1)
    left_out = [column for column in others if column not in numeric and sheet.sample(column)]
    return Layout(list(labels.values()), across, _rows(sheet, labels, numeric), columns, left_out)


def _holds_outcomes(sheet: Sheet, column: int) -> bool:
    texts = [sheet[place] for place in sheet.sample(column)]
    return 2 * sum(not is_number(text) and bool(sheet.owners(text)) for text in texts) > len(texts)


def _holds_numbers(sheet: Sheet, column: int) -> bool:
    texts = [sheet[place] for place in sheet.sample(column)]
    return 2 * sum(map(is_number, texts)) >= len(texts) > 0


def _levels(sheet: Sheet, columns: list[int], lacks_a_node: bool) -> list[int]:
    """The heading rows that hold outcomes, from the lowest up.

    A lone heading such as `n` or `>50%` states a unit, unless the table would then lack that outcome's node.
    """
    levels: list[int] = []
    for row in [sheet.heading, *sheet.above]:
        texts = [text for column in columns if (text := sheet[row, column]) and not is_total(text)]
        outcomes = [text for text in texts if sheet.owners(text)]
        if not texts and row == sheet.heading:
            continue
        is_unit = len(outcomes) == 1 and not lacks_a_node and stated_unit(sheet.vocabulary.statement(outcomes[0])[1])
        if not outcomes or is_unit or (levels and outcomes != texts):
            break
        levels.append(row)
    return levels


def _cross_columns(sheet: Sheet, row: int, columns: list[int]) -> list[int]:
    headed = [column for column in columns if sheet[row, column]]
    return [column for column in headed if sheet.owners(sheet[row, column]) or _holds_numbers(sheet, column)]


def _only_column(sheet: Sheet, columns: list[int]) -> int:
    numeric = [column for column in columns if _holds_numbers(sheet, column)]
    headed = [column for column in numeric if sheet[sheet.heading, column]]
    titled = [column for column in columns if stated_unit(sheet[sheet.heading, column])]
    found = [column for column in titled if column in numeric] or headed or numeric or titled[:1]
    if len(found) > 1:
        others = listed(cell_name((sheet.heading, column)) for column in found[1:])
        raise in_cell(
            (sheet.heading, found[0]),
            f"There are numbers under this heading and under {others}, and those headings are not a node's "
            "outcomes. Keep one column of numbers, or head each with its outcome.",
        )
    if not found:
        raise in_cell((sheet.heading, max(sheet.named, default=0)), "There is no column of numbers beside this one.")
    return found[0]


def _spanned(sheet: Sheet, row: int, columns: list[int]) -> dict[int, Place]:
    """The heading of each column. One that is merged over several is in the first of them."""
    places, latest = {}, columns[0]
    for column in columns:
        latest = column if sheet[row, column] else latest
        places[column] = row, latest
    return places


def _owner(sheet: Sheet, places: list[Place], used: list[Node], pick: int | None) -> Node:
    """Find the node whose outcomes these cells hold, and add it to `used`. `pick` chooses among several."""
    nodes = [node for node in sheet.likeliest_owners(places) if node not in used]
    for row in [places[0][0], sheet.heading, *sheet.above]:
        if len(nodes) > 1:
            texts = (text for column, text in enumerate(sheet.cells[row]) if (row, column) not in places)
            nodes = sheet.vocabulary.mentioned(nodes, " ".join(texts)) or nodes
    if not nodes or (len(nodes) > 1 and pick is None):
        text = sheet[places[0]][:80]
        fault = f"could be an outcome of {quoted((node.name for node in nodes), 'or')}" if nodes else "needs its node"
        raise in_cell(places[0], f'"{text}" {fault}. Name the node in a heading, as in "node = {text}".')
    used.append(nodes[pick or 0])
    return used[-1]


def _refuse_heading(sheet: Sheet, column: int) -> NoReturn:
    heading = sheet[sheet.heading, column]
    if node := sheet.vocabulary.node(heading):
        for place in sheet.sample(column):
            sheet.index(node, place)
        raise in_cell((sheet.body[0], column), f'The outcomes of "{node.name}" should begin here.')
    names = [node.name for node in sheet.vocabulary.nodes]
    hint = suggestion(heading[:80], names) or f" Head the column with {quoted(names, 'or')}."
    raise in_cell((sheet.heading, column), f'"{heading[:80]}" is none of the nodes that this table can have.{hint}')


def _refuse_overflow(sheet: Sheet, column: int) -> None:
    """Refuse a number past the last heading, where an unquoted comma in `1,220` or `0,4` would have pushed it."""
    if column >= len(sheet.cells[sheet.heading]) and not any(sheet[row, column] for row in sheet.above):
        for row in sheet.body:
            if sheet[row, column].isdigit() and sheet[row, column - 1].isdigit():
                advice = 'If a number in this row holds a comma, put it in quotes. If this is a sum, head it "Total".'
                raise in_cell((row, column), f"This number has no heading. {advice}")


def _rows(sheet: Sheet, labels: dict[int, Node], numeric: list[int]) -> dict[int, tuple[int, ...]]:
    rows: dict[int, tuple[int, ...]] = {}
    latest: tuple[int, ...] = ()
    has_numbers = {row for row in sheet.body if any(is_number(sheet[row, column]) for column in numeric)}
    last = max(has_numbers, default=None)
    for row in sheet.body:
        texts = [sheet[row, column] for column in labels]
        found = [sheet.vocabulary.outcome(node, text) for node, text in zip(labels.values(), texts, strict=True)]
        if found.count(None) == len(found) and row not in has_numbers:
            continue  # a footnote
        indices: list[int] = []
        for i, (column, node) in enumerate(labels.items()):
            if not texts[i] and (TOTAL in indices or (latest and row == last and not any(texts))):
                indices.append(TOTAL)  # a last row without labels is a sum too
            elif not texts[i] and latest and not any(texts[:i]) and any(texts[i:]):
                indices.append(latest[i])  # merged with the cell above
            else:
                indices.append(sheet.index(node, (row, column)))
        rows[row] = latest = tuple(indices)
    return rows
