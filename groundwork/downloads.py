"""A file for the browser to save, whatever its name and content hold."""

import re
from io import BytesIO

from django.http import FileResponse


def download(data: bytes, filename: str, content_type: str = "application/octet-stream") -> FileResponse:
    safe = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", filename).lstrip(". ") or "download"
    return FileResponse(BytesIO(data), as_attachment=True, filename=safe, content_type=content_type)
