"""What django-axes needs to know to slow down guesses at a password."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from groundwork.refusals import Refusal, respond


def folded(name: str) -> str:
    """Usernames ignore case, so a change of case must not earn more guesses."""
    return name.upper().lower()


def username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return folded((credentials or request.POST).get("username", ""))


def paused(request: HttpRequest, *_: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = f"There have been too many wrong passwords for this username. Try again in {seconds // 60} minutes."
    response = respond(request, Refusal(429, "throttled", message))
    response["Retry-After"] = seconds
    return response
