"""Files that people bring as spreadsheets."""

import io
from base64 import b64decode
from zipfile import ZIP_DEFLATED, ZipFile

from networks.core.spreadsheets import write_xlsx

PNG = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")


def workbook_of_ones(rows, columns):
    """A workbook that packs very well, and declares no dimensions."""
    body = f"<row>{'<c><v>1</v></c>' * columns}</row>" * rows
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<worksheet xmlns="{namespace}"><sheetData>{body}</sheetData></worksheet>'
    empty = ZipFile(io.BytesIO(write_xlsx({"Ones": []})))
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name in empty.namelist():
            archive.writestr(name, sheet if "worksheets/" in name else empty.read(name))
    return data.getvalue()
