"""Reading the sheets of an XLSX workbook as rows of text."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from groundwork import limits
from groundwork.errors import Error, TooLarge
from networks.core.spreadsheets.typed_numbers import decimal_signs

_CELL_OR_EMPTY_ROW = re.compile(rb"<(?:\w+:)?(?:c[ >/]|row[^>]{0,200}/>)")


def is_workbook(data: bytes) -> bool:
    """Whether the file is a ZIP archive, as XLSX is, or an OLE file, as XLS and encrypted workbooks are."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def unpacked_size(data: bytes) -> int:
    """The bytes of XML in a workbook. One that is past a limit is refused here, before any of it is parsed.

    The cells are counted by their tags, since the dimensions that a sheet declares may be missing or wrong.
    """
    with _refusing_damage(), ZipFile(io.BytesIO(data)) as archive:
        size, cells = sum(part.file_size for part in archive.infolist()), 0
        if size > limits.UNPACKED_BYTES:
            raise TooLarge(
                f"Unpacked, the workbook is larger than the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB."
            )
        for part in archive.infolist():
            if "worksheets/" in part.filename:
                for chunk in iter(partial(archive.open(part).read, limits.MIB), b""):
                    if (cells := cells + len(_CELL_OR_EMPTY_ROW.findall(chunk))) > limits.SHEET_CELLS:
                        raise TooLarge(
                            f"The workbook is past the limit of {limits.SHEET_CELLS:,} cells. "
                            "Save the table in a workbook of its own."
                        )
    return size


@contextmanager
def visible_sheets(data: bytes) -> Iterator[list[Iterator[list[str]]]]:
    """The rows of each visible sheet, which are read on demand. The sheet that was open on saving comes first."""
    unpacked_size(data)
    with _refusing_damage(), warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        visible.sort(key=lambda sheet: sheet is not book.active)
        yield [_rows(sheet, formulas[sheet.title]) for sheet in visible]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except Exception:  # openpyxl lets through whatever its parts raise
        raise Error("This is not a workbook that can be read. Save it as XLSX or CSV, without a password.") from None


def _rows(values: Any, formulas: Any) -> Iterator[list[str]]:
    """A formula that was never computed stands as itself, so that it is not taken for an empty cell."""
    values.reset_dimensions()
    formulas.reset_dimensions()
    for row, typed in zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True):
        yield [
            ""
            if cell is EMPTY_CELL
            else _text(formula if cell.value is None and cell.data_type == "n" else cell.value, cell.number_format)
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
