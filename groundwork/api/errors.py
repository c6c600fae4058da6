"""Gives REST framework's own refusals the shape that all the others have."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from rest_framework import exceptions, views
from rest_framework.response import Response

from groundwork.api.replies import Reply
from groundwork.errors import Error
from groundwork.refusals import Refusal, refusal_for
from groundwork.shapes import Json

_CODES = {400: "malformed", 401: "unauthenticated", 403: "forbidden"}


class ErrorDetails(Reply):
    code: str
    """The kind of refusal, for programs."""
    message: str
    """The cause and the place, for people."""
    detail: Json
    """`fields` where invalid, `constraints` in a conflict."""


class ErrorReply(Reply):
    error: ErrorDetails


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Error | Http404 | PermissionDenied):
        refusal = refusal_for(error)
        return Response(refusal.as_json(), refusal.status)
    # Anything else that REST framework does not know goes on to Django, which logs it and calls `refusals.handler`.
    if response := views.exception_handler(error, context):
        response.data = _refusal(error).as_json()
    return response


def _refusal(error: Any) -> Refusal:
    """A `ValidationError` holds a sentence for each place that is at fault, such as `answers.0.numbers`."""
    if isinstance(error, exceptions.ValidationError) and isinstance(error.detail, dict):
        fields = {str(place): str(text) for place, text in error.detail.items()}
        message = " ".join(f'"{place}": {text}' if place else text for place, text in list(fields.items())[:5])
        return Refusal(400, "invalid", message, {"fields": fields})
    return Refusal(error.status_code, _CODES.get(error.status_code, error.default_code), str(error.detail))
