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
from networks.core.network import Network
from networks.core.node import Node
from networks.core.spreadsheets.cells import FORMULA

Value = str | float | None
Rows = Iterable[Sequence[Value]]

MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

_SHEET_NAME_LENGTH = 28  # 31, less room for the number that tells namesakes apart


def write_csv(rows: Rows) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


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
    yield [*node.parents, *([f"{node.name} = {outcome}" for outcome in node.outcomes] or ["utility"])]
    unassessed = set(node.unassessed_rows.tolist())
    labels = product(*(network[parent].outcomes for parent in node.parents))
    for index, (given, row) in enumerate(zip(labels, node.rows.tolist(), strict=False)):
        yield [*given, *([None] * node.width if index in unassessed else row)]


def _text_cell(sheet: Any, text: str) -> Cell:
    cell = WriteOnlyCell(sheet, UNPRINTABLE.sub(" ", text))
    cell.data_type = "s"
    return cell


def _guarded(value: Value) -> Value:
    """An apostrophe makes a spreadsheet take what follows as text."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
