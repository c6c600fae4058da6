"""From CSV, XLSX or pasted text to cells of text."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from decimal import Decimal
from itertools import islice
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import get_column_letter

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.names import UNPRINTABLE
from networks.core.formats.text import text_of
from networks.core.spreadsheets.typed import decimal_signs, is_number

Cells = list[list[str]]
"""Rows as the spreadsheet numbers them, so with the empty ones. They may differ in length."""
Place = tuple[int, int]

SEPARATORS = "\t;|,"
WIDEST = 2 * limits.OUTCOMES

_INVISIBLE = " \u200b\u200e\u200f\u2060\ufeff"
"""What text that was copied from a web page has around it."""

FORMULA = re.compile(r"[\t\r]|[\s']*+[=+@＝＋＠－-]")
"""How a text begins that a spreadsheet would take for a formula, or for one that is guarded by an apostrophe."""


def read_cells(data: bytes | str) -> Cells:
    """The cells of an uploaded file, whatever it is called, or of pasted text."""
    if len(data) > limits.UPLOAD_BYTES:
        raise TooLarge(f"The spreadsheet is larger than the limit of {limits.UPLOAD_BYTES // limits.MIB} MiB.")
    if isinstance(data, bytes) and data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook_cells(data)
    text = text_of(data) if isinstance(data, bytes) else data.removeprefix("\ufeff")
    return _collected(_split(text, max(SEPARATORS, key=lambda separator: _fit(text, separator))))


def cell_name(place: Place) -> str:
    """`B7`."""
    return f"{get_column_letter(place[1] + 1)}{place[0] + 1}"


def in_cell(place: Place, cause: Error | str) -> Error:
    return Error(f"Cell {cell_name(place)}: {cause}")


def _split(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise Error(f"Line {reader.line_num}: A cell is far too long. Is a closing quote missing?") from None


def _fit(text: str, separator: str) -> tuple[int, bool]:
    """The right separator sets a number apart on the most lines. Commas come last, since numbers can hold them."""
    rows = [row[:100] for row in islice(_split(text[:100_000], separator), 200) if len(row) > 1]
    return sum(any(map(is_number, row)) for row in rows), bool(rows)


def _collected(rows: Iterable[list[str]]) -> Cells:
    cells, count = [], 0
    for row in rows:
        cells.append([_unguarded(text) for text in row[:WIDEST]])
        count += len(row) or 1
        if count > limits.SHEET_CELLS or any(row[WIDEST:]):
            raise TooLarge(f"The spreadsheet is past the limit of {limits.SHEET_CELLS:,} cells, in {WIDEST:,} columns.")
    return cells


def _unguarded(text: str) -> str:
    text = UNPRINTABLE.sub("", text).strip().strip(_INVISIBLE)
    return text[1:].strip() if text.startswith("'") and FORMULA.match(text, 1) else text


def _workbook_cells(data: bytes) -> Cells:
    """The sheet that was open on saving or, if that has no numbers, the first visible one that has."""
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > limits.UNPACKED_BYTES:
            raise TooLarge(
                f"Unpacked, the workbook is larger than the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB."
            )
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sorted(visible, key=lambda sheet: sheet is not book.active)[:10]:
                cells = _collected(_sheet_rows(sheet, formulas[sheet.title]))
                if any(is_number(text) for row in cells for text in row):
                    return cells
        raise Error("No sheet of the workbook holds numbers. If it has formulas, save it from a spreadsheet program.")
    except Error:
        raise
    except Exception:  # openpyxl lets through whatever its parts raise
        raise Error("This is not a workbook that can be read. Save it as XLSX or CSV, without a password.") from None


def _sheet_rows(values: Any, formulas: Any) -> Iterator[list[str]]:
    """A formula that was never computed stands as itself, so that it is not taken for an empty cell."""
    values.reset_dimensions()
    formulas.reset_dimensions()
    for row, typed in zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True):
        yield [
            _text(formula if cell.value is None and cell.data_type == "n" else cell.value, cell.number_format)
            for cell, formula in zip(row, typed, strict=True)
        ]


def _text(value: object, number_format: str | None) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, time):
        return value.isoformat().removesuffix(":00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format or ""):
        return f"{Decimal(repr(value)).scaleb(2):f}%"
    text = repr(value).removesuffix(".0")
    return f"{text}0" if "." in text and len(decimal_signs(text)) > 1 else text  # 1.234 could pass for 1234
