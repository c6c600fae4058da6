"""Writing rows to CSV and XLSX. Users' text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell

from groundwork.names import UNPRINTABLE
from networks.core.formats.syntax.printing import in_chunks, printed_blocks, row_labels
from networks.core.network import Network
from networks.core.node import Node
from networks.core.spreadsheets.cells import FORMULA

Value = str | float | None
Rows = Iterable[Sequence[Value]]

MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

BYTE_ORDER_MARK = "\ufeff"
"""Begins a CSV file, since Excel misreads accents without it."""
SHEET_ROWS = 1_048_576
"""The most rows that a sheet of XLSX can have."""

_SHEET_NAME_LENGTH = 28  # 31, less room for the number that tells namesakes apart


def write_csv(rows: Rows) -> bytes:
    return b"".join(in_chunks([BYTE_ORDER_MARK, csv_lines(rows)]))


def csv_lines(rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def csv_table(network: Network, node: Node) -> Iterator[str]:
    """The same cells as `table_rows`, as blocks of CSV lines. Each outcome is quoted only once, for speed."""
    yield csv_lines([_headings(node)])
    axes = [tuple(csv_lines([[outcome]])[:-2] + "," for outcome in network[name].outcomes) for name in node.parents]
    labels, empty, start = row_labels(axes, ""), ",".join(['""'] * node.width), 0
    for rows in printed_blocks(node.rows, ","):
        first, last = node.unassessed_rows.searchsorted([start, start + len(rows)])
        for index in node.unassessed_rows[first:last].tolist():
            rows[index - start] = empty
        start += len(rows)
        yield "".join([f"{label}{row}\r\n" for row, label in zip(rows, labels, strict=False)])


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook with a sheet for each name. Each sheet's first row holds its headings."""
    book = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]'\s]", " ", UNPRINTABLE.sub(" ", name))[:_SHEET_NAME_LENGTH])
        sheet.freeze_panes = "A2"
        for row in rows:
            sheet.append([_text_cell(sheet, value) if isinstance(value, str) else value for value in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def table_rows(network: Network, node: Node) -> Iterator[list[Value]]:
    """A node's table, headings first, as `read_rows` reads it. A row that is not assessed has no numbers."""
    yield _headings(node)
    unassessed = set(node.unassessed_rows.tolist())
    labels = product(*(network[parent].outcomes for parent in node.parents))
    for index, (given, row) in enumerate(zip(labels, node.rows, strict=False)):
        yield [*given, *([None] * node.width if index in unassessed else row.tolist())]


def _headings(node: Node) -> list[Value]:
    return [*node.parents, *([f"{node.name} = {outcome}" for outcome in node.outcomes] or ["utility"])]


def _text_cell(sheet: Any, text: str) -> Cell:
    cell = WriteOnlyCell(sheet, UNPRINTABLE.sub(" ", text))
    cell.data_type = "s"
    return cell


def _guarded(value: Value) -> Value:
    """An apostrophe makes a spreadsheet take what follows as text."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
