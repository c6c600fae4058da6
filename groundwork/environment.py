"""Reads environment variables. A value is taken as it is written, and a wrong one is refused by name."""

import os
from collections.abc import Callable
from typing import Any

from groundwork.errors import Error


def text(name: str) -> str:
    """The variable, or nothing. django-environ would read a value that begins with `$` as another variable's name."""
    return os.environ.get(name, "")


def parsed(name: str, parse: Callable[[str], Any], default: Any, expected: str) -> Any:
    """The variable as `parse` reads it, or `default` if it is unset or empty. The error omits it: it may be secret."""
    try:
        return parse(text(name)) if text(name) else default
    except (ValueError, KeyError):
        raise Error(f"{name} should be {expected}.") from None


def number(name: str, default: int, least: int = 1) -> int:
    """A whole number of at least `least`."""
    expected = f"a whole number from {least} up"
    if (value := parsed(name, int, default, expected)) < least:
        raise Error(f"{name} should be {expected}.")
    return value
