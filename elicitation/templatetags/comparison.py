"""`{% load comparison %}`: lets the includes under review/ work from a comparison and its consequences alone."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.core.paginator import Page, Paginator

from elicitation.review import presenting
from groundwork.wording import listed, row_name

register = template.Library()
register.filter("bars", presenting.bars)
register.filter("answer_text", presenting.answer_text)
register.simple_tag(presenting.tables_page)


@register.filter
def row_names(rows: list[dict[str, Any]]) -> str:
    return listed((row_name(**row) for row in rows), most=20)


@register.simple_tag
def paged(items: Sequence[object], size: int, number: str | None) -> Page:
    return Paginator(items, size).get_page(number)
