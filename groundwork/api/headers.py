"""The headers of a request that an endpoint may heed: If-Match and Prefer."""

import re

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from groundwork.errors import Error

IF_MATCH = OpenApiParameter(
    "If-Match",
    str,
    OpenApiParameter.HEADER,
    pattern=r'^(\*|(W/)?"?([0-9]{1,9})"?)$',
    description="The ETag, or `revision`, that you last read. If it has changed since, the answer is 409.",
)
PREFER = OpenApiParameter(
    "Prefer",
    str,
    OpenApiParameter.HEADER,
    description="With `respond-async`, long work answers 202 with a job. A POST's outcome is then the job's `result`. "
    "Repeat a GET, with this header, once its job has succeeded.",
)


def if_match(request: Request) -> int | None:
    """The revision that the caller last read, or None if any will do."""
    # Proxies that compress a response mark its ETag as weak.
    match = re.match(IF_MATCH.pattern or "", request.headers.get(IF_MATCH.name, "*"))
    if not match:
        raise Error('If-Match should be the ETag that you last read, such as "3".')
    return int(match[3]) if match[3] else None


def prefers_job(request: Request) -> bool:
    """Whether the caller would rather poll than wait (RFC 7240)."""
    return bool(re.search(r"(?i)(^|,)\s*respond-async\s*($|[,;])", request.headers.get(PREFER.name, "")))
