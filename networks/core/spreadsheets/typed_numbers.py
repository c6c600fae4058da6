"""Reading numbers as people type them: `0.2`, `0,2`, `20%`, `1/5`, `1 in 5` and `1 in 10,000`."""

import re
import unicodedata
from decimal import Decimal
from math import isfinite
from typing import NamedTuple

from groundwork.errors import Error

_LONGEST = 100
_RATIO = re.compile(r" ?/ ?| (?:in|out of|of|per) ")
_SHARE = re.compile(r"(.+?) ?(%|‰|percent|per cent)")
_WHOLE = "[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+|[0-9]+"
_NUMBER = "[+-]?(?:(?:" + _WHOLE + ")(?:[{sign}][0-9]*)?|[{sign}][0-9]+)(?:e[+-]?[0-9]{{1,3}})?"
_FORMS = {sign: re.compile(_NUMBER.format(sign=sign, group=group)) for sign, group in (".,", ",.")}
"""How a number is written, by its decimal sign."""


class Typed(NamedTuple):
    value: float
    marked: bool
    """Whether the text stated its own unit, as `20%` and `1 in 5` do."""


def read_number(text: str, per: int = 1, decimal: str = "") -> Typed:
    """The number that a text states. A bare one is divided by `per`, so with 100 it is a percentage.

    `decimal` is the decimal sign, if it is known. It only matters for the likes of `1,234` and `1.234`, of
    which the first is otherwise refused.
    """
    plain = _plain(text)
    if share := _SHARE.fullmatch(plain):
        # Nobody means thousands of percent.
        value = _value(share[1], text, "," if "," in share[1] else ".") / (1000 if share[2] == "‰" else 100)
    elif len(parts := _RATIO.split(plain)) == 2:
        # Nobody writes 1 in 10 with three zeros after the decimal sign.
        decimal = decimal or ("," if parts[1].endswith(".000") else ".")
        part, whole = (_value(part, text, decimal) for part in parts)
        if not whole:
            raise Error(f'"{text.strip()}" divides by zero.')
        value = part / whole
    else:
        value = _value(plain, text, decimal) / per
    if not isfinite(float(value)):
        raise Error(f'"{text.strip()}" is too large.')
    return Typed(float(value) + 0.0, bool(share) or len(parts) == 2)


def is_number(text: str) -> bool:
    try:
        read_number(text, decimal=".")
    except Error:
        return False
    return True


def decimal_signs(text: str) -> list[str]:
    """The decimal signs with which a bare number or a percentage can be read."""
    plain = _plain(text).removesuffix("%").strip()
    return [sign for sign, form in _FORMS.items() if form.fullmatch(plain)]


def _plain(text: str) -> str:
    if len(text) > _LONGEST:
        return ""
    # Superscripts stay as they are, or 10² would become 102.
    if not text.isascii():
        text = "".join(
            c if c.isascii() or unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text
        )
    return " ".join(text.lower().replace("−", "-").split())


def _value(plain: str, text: str, decimal: str) -> Decimal:
    readings = {
        sign: Decimal(re.sub(rf"[^0-9e+{sign}-]", "", plain).replace(",", "."))
        for sign, form in _FORMS.items()
        if form.fullmatch(plain)
    }
    if not readings:
        raise Error(f'"{text.strip()[:40]}" is not a number. Write it like 0.2, 20% or 1 in 5.')
    if len(readings) == 2 and "," in plain and not decimal:
        raise Error(f'"{text.strip()}" could mean {readings["."]} or {readings[","]}. Write one of those.')
    return readings.get(decimal, next(iter(readings.values())))
