"""Template tags and filters with which the includes under review/ show the difference between two versions."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.core.paginator import Page, Paginator

from elicitation.review.pages import attention, case_lines, changed_tables
from groundwork.wording import listed, row_name

register = template.Library()
register.filter("bars", changed_tables.bars)
register.filter("answer_text", changed_tables.answer_text)
register.simple_tag(changed_tables.tables_page)
register.simple_tag(attention.attention)
register.simple_tag(case_lines.case_lines)


@register.filter
def row_names(rows: list[dict[str, Any]]) -> str:
    return listed((row_name(**row) for row in rows), most=20)


@register.simple_tag
def paged(items: Sequence[object], size: int, number: str | None) -> Page:
    return Paginator(items, size).get_page(number)
