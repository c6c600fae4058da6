"""HTTP responses for downloading a file, which are streamed if it is too large to hold in memory."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice

from django.http import FileResponse, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(
    data: bytes | Iterator[bytes], filename: str, content_type: str = "application/octet-stream"
) -> HttpResponseBase:
    """A file for the browser to save, whatever its name and content hold."""
    safe = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", filename).lstrip(". ") or "download"
    if isinstance(data, bytes):
        return FileResponse(BytesIO(data), as_attachment=True, filename=safe, content_type=content_type)
    response = streamed(data, content_type)
    response["Content-Disposition"] = content_disposition_header(True, safe) or ""
    return response


def streamed(chunks: Iterator[bytes], content_type: str) -> HttpResponseBase:
    """Send each chunk as soon as it is made. Content of one or two chunks goes whole, with its length."""
    first = list(islice(chunks, 3))
    if len(first) < 3:
        return HttpResponse(b"".join(first), content_type)
    return StreamingHttpResponse(chain(first, chunks), content_type)
