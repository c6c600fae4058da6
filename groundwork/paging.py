"""Splits a long list into pages. `pagination.html` draws the links between them."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def requested_page(request: HttpRequest, items: Any, size: int = 50) -> Page:
    """The page of a query set or a sequence that `?page=` asks for."""
    return Paginator(items, size).get_page(request.GET.get("page"))
