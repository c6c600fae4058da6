"""The form fields in which an outcome's value or interval is typed: `5`, `0 to 5`, `under 5` or `5 or more`."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from groundwork.errors import Error
from groundwork.shapes import Json
from groundwork.wording import counted
from networks.pages.node_fields import Several

HOW = "A value such as 5, or an interval: 0 to 5, under 5, or 5 or more."

_NUMBER = r"[-+]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:e[-+]?\d{1,2})?"
_INTERVALS = [
    rf"\[?(?P<low>{_NUMBER}) ?(?:to|[-–]|\.\.|, ) ?(?P<high>{_NUMBER})[)\]]?",
    rf"(?:under|below|<=?|≤) ?(?P<high>{_NUMBER})",
    rf"(?:over|above|>=?|≥) ?(?P<low>{_NUMBER})",
    rf"(?P<low>{_NUMBER}) ?(?:or more|\+)",
]

Meaning = float | list[float | None]
"""A value, or the two ends of an interval."""


def meaning_in(text: str) -> Meaning | None:
    """The value or the interval that some text states, if it states one.

    >>> meaning_in("2.5"), meaning_in("-5 to 0"), meaning_in("10 or more")
    (2.5, [-5.0, 0.0], [10.0, None])
    """
    text = " ".join(text.lower().replace("−", "-").split())
    if re.fullmatch(_NUMBER, text):
        return float(text)
    for found in filter(None, (re.fullmatch(pattern, text) for pattern in _INTERVALS)):
        return [float(end) if (end := found.groupdict().get(side)) else None for side in ("low", "high")]
    return None


def meaning_as_typed(meaning: Any) -> str:
    """The text that `meaning_in` reads as this value or interval, to the bit."""
    if not isinstance(meaning, list | tuple):
        return repr(float(meaning)).removesuffix(".0")
    low, high = ("" if end is None else meaning_as_typed(end) for end in meaning)
    return f"{low} to {high}" if low and high else f"{low} or more" if low else high and f"under {high}"


class MeaningField(forms.CharField):
    def clean(self, value: Any) -> Any:
        if not (text := super().clean(value)):
            return None
        if (meaning := meaning_in(text)) is None:
            raise ValidationError(f'"{text[:40]}" cannot be read. {HOW} Write decimals with a point.')
        return meaning


def meanings_field(label: str, help_text: str = "", **options: Any) -> forms.Field:
    """One box for each of the outcomes that are typed in another field, in the same order."""
    help_text = f"One for each outcome, in the same order. {HOW} {help_text}"
    return Several(MeaningField(), "Value or interval", label=label, help_text=help_text, **options)


def stated_meanings(outcomes: Sequence[str], meanings: Sequence[Meaning | None]) -> Json:
    """An operation's `values` or `intervals`, from what was typed for each outcome."""
    given = [meaning for meaning in meanings if meaning is not None]
    if not given:
        return {}
    if len(given) != len(outcomes):
        raise Error(f"Give each outcome its value or interval: {counted(len(outcomes), 'outcome')} in all.")
    if len(set(map(type, given))) > 1:
        raise Error("Give every outcome a value, or every outcome an interval.")
    return {"intervals" if isinstance(given[0], list) else "values": dict(zip(outcomes, given, strict=True))}


def typed_meanings(operation: Json, outcomes: Sequence[str]) -> list[str]:
    """The inverse of `stated_meanings`."""
    stated = operation.get("values") or operation.get("intervals") or {}
    return [meaning_as_typed(stated[outcome]) for outcome in outcomes if outcome in stated]
