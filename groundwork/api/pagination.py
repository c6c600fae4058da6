"""Every list comes in pages: `?limit=100&offset=200` gives `{"count", "next", "previous", "results"}`.

A `ListAPIView`, or `self.paginate_queryset(items)` in any `GenericAPIView`, takes a query set or a plain sequence.
"""

from typing import Any

from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request


class Pagination(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000

    def get_offset(self, request: Request) -> int:
        return min(super().get_offset(request), 2**31)

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        # REST framework's own says "nullable", which OpenAPI 3.1 ignores.
        link = {"type": ["string", "null"], "format": "uri"}
        properties = {"count": {"type": "integer"}, "next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}
