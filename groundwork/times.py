"""The template filter that writes a time together with its zone. Every template has it, without a `load`."""

from datetime import datetime

from django import template
from django.utils import dateformat
from django.utils.html import format_html

register = template.Library()


@register.filter(expects_localtime=True, needs_autoescape=True)
def moment(time: datetime, autoescape: bool = True) -> str:
    """`{{ job.created|moment }}` gives "2 Mar 2026, 16:04 CET": a <time> element in a page, and plain text in mail."""
    text = dateformat.format(time, "j M Y, H:i T")
    return format_html('<time datetime="{}">{}</time>', time.isoformat("T", "seconds"), text) if autoescape else text
