"""Optimistic locking: refuses an update that was made from an out-of-date copy of a row.

A model that people edit has `revision = PositiveIntegerField(default=1)`.

    def rename(user, network, name, revision=None):           # the service
        with transaction.atomic():
            advance(network, revision)
            ...

    @extend_schema(parameters=[IF_MATCH])                     # REST
    def patch(self, request, pk):
        rename(request.user, network, name, if_match(request))

A form carries the revision in a hidden field. A REST response that has a "revision" gets it as its ETag.
"""

import re
from typing import Any

from django.db.models import F
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from groundwork.errors import Error, Stale

IF_MATCH = OpenApiParameter(
    "If-Match",
    str,
    OpenApiParameter.HEADER,
    pattern=r'^(\*|(W/)?"?([0-9]{1,9})"?)$',
    description="The ETag, or `revision`, that you last read. If it has changed since, the answer is 409.",
)


def if_match(request: Request) -> int | None:
    """The revision in the request's If-Match header, or None if any will do."""
    # Proxies that compress a response mark its ETag as weak.
    match = re.match(IF_MATCH.pattern or "", request.headers.get("If-Match", "*"))
    if not match:
        raise Error('If-Match should be the ETag that you last read, such as "3".')
    return int(match[3]) if match[3] else None


def advance(row: Any, expected: int | None) -> None:
    """Moves `row` to its next revision, and locks it for the rest of the transaction. `None` expects any revision."""
    rows = type(row).objects.filter(pk=row.pk)
    current = rows if expected is None else rows.filter(revision=expected)
    if not current.update(revision=F("revision") + 1):
        raise Stale(f"This {row._meta.verbose_name} has changed since you read it. Load it again, and then retry.")
    row.refresh_from_db(fields=["revision"])
