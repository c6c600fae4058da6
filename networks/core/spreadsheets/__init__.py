"""Spreadsheets: constraints and rows of answers come in as CSV, XLSX or a paste, and tables go out.

Reading goes from bytes to `cells`, to the `layout` that says what each number is for, to the `stated` numbers, and
from those to `constraints` or `answers`. Whatever is ambiguous is refused, with the name of the cell.
"""

from networks.core.spreadsheets.answers import UTILITY, RowsReading, read_rows
from networks.core.spreadsheets.cells import is_quick, read_cells
from networks.core.spreadsheets.constraints import ConstraintReading, read_constraint
from networks.core.spreadsheets.typed_numbers import read_number
from networks.core.spreadsheets.units import Unit
from networks.core.spreadsheets.writing import MEDIA_TYPES, table_rows, write_csv, write_xlsx

__all__ = [
    "MEDIA_TYPES",
    "UTILITY",
    "ConstraintReading",
    "RowsReading",
    "Unit",
    "is_quick",
    "read_cells",
    "read_constraint",
    "read_number",
    "read_rows",
    "table_rows",
    "write_csv",
    "write_xlsx",
]
