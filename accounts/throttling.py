"""The hooks by which django-axes slows down guesses at a password."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.models import folded
from groundwork.refusals import Refusal, respond


def username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name that guesses are counted under. A change of case must not earn more of them."""
    return folded((credentials or request.POST).get("username", ""))


def paused(request: HttpRequest, *_: object) -> HttpResponse:
    """The answer to a sign-in after too many wrong passwords."""
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = f"There have been too many wrong passwords for this username. Try again in {seconds // 60} minutes."
    response = respond(request, Refusal(429, "throttled", message))
    response["Retry-After"] = seconds
    return response
