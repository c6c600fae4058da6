"""Reads settings from environment variables. A value is taken as it is written, and a wrong one is refused by name."""

import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from groundwork.errors import Error

MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}


def text(name: str) -> str:
    """The variable, or nothing. django-environ would read a value that begins with `$` as another variable's name."""
    return os.environ.get(name, "")


def parsed(name: str, parse: Callable[[str], Any], default: Any, expected: str) -> Any:
    """The variable as `parse` reads it, or `default` if it is unset or empty. The error omits it: it may be secret."""
    try:
        return parse(text(name)) if text(name) else default
    except (ValueError, KeyError, ImproperlyConfigured):
        raise Error(f"{name} should be {expected}.") from None


def number(name: str, default: int, least: int = 1) -> int:
    """A whole number of at least `least`."""
    expected = f"a whole number from {least} up"
    if (value := parsed(name, int, default, expected)) < least:
        raise Error(f"{name} should be {expected}.")
    return value


def time_zone(name: str) -> str:
    return ZoneInfo(name).key


def database_settings(url: str) -> dict[str, Any]:
    database = Env.db_url_config(url)
    if database["ENGINE"] not in ("django.db.backends.postgresql", "django.db.backends.sqlite3"):
        raise ValueError
    return database


def mail_settings(url: str) -> dict[str, Any]:
    """Django's EMAIL_ settings. `smtps` means TLS from the first byte, which django-environ takes for STARTTLS."""
    mail = Env.email_url_config(url.replace("smtps://", "smtp+ssl://", 1))
    return mail | {"EMAIL_PORT": mail["EMAIL_PORT"] or MAIL_PORTS.get(urlsplit(url).scheme)}
