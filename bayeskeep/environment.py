"""Turns the text of an environment variable into Django's settings for a time zone, a database or a mail server."""

from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from environ import Env

MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}


def time_zone(name: str) -> str:
    return ZoneInfo(name).key


def database_settings(url: str) -> dict[str, Any]:
    database = Env.db_url_config(url)
    if database["ENGINE"] not in ("django.db.backends.postgresql", "django.db.backends.sqlite3"):
        raise ValueError
    return database


def mail_settings(url: str) -> dict[str, Any]:
    """Django's EMAIL_ settings. `smtps` means TLS from the first byte, which django-environ takes for STARTTLS."""
    if urlsplit(url).scheme not in Env.EMAIL_SCHEMES:
        raise ValueError
    mail = Env.email_url_config(url.replace("smtps://", "smtp+ssl://", 1))
    return mail | {"EMAIL_PORT": mail["EMAIL_PORT"] or MAIL_PORTS.get(urlsplit(url).scheme)}
