"""Template filters that format numbers: `{{ p|probability }}`, `{{ p|percent }}` and `{{ u|utility }}`."""

from django import template

from networks.core.number_text import percent_text, probability_text, utility_text

register = template.Library()
register.filter("probability", probability_text)
register.filter("percent", percent_text)
register.filter("utility", utility_text)


@register.filter
def rough_percent(p: float) -> str:
    """`4.3%`, for an estimate that does not deserve a third digit."""
    return percent_text(float(f"{p:.2g}"))
