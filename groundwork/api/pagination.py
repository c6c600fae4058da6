"""Every list comes in pages: `?limit=100&offset=200` gives `{"count", "next", "previous", "results"}`.

A `ListAPIView`, or `self.paginate_queryset(items)` in any `GenericAPIView`, takes a query set or a plain sequence.
"""

from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request


class Pagination(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000

    def get_offset(self, request: Request) -> int:
        return min(super().get_offset(request), 2**31)
