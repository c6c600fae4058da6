"""Gives REST framework's own refusals the shape that all the others have."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from rest_framework import exceptions, views
from rest_framework.response import Response

from groundwork.errors import Error
from groundwork.refusals import Refusal, refusal_for

_CODES = {400: "malformed", 401: "unauthenticated", 403: "forbidden"}


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Error | Http404 | PermissionDenied):
        refusal = refusal_for(error)
        return Response(refusal.as_json(), refusal.status)
    # Anything else that REST framework does not know goes on to Django, which logs it and calls `refusals.handler`.
    if response := views.exception_handler(error, context):
        response.data = _refusal(error).as_json()
    return response


def _refusal(error: Any) -> Refusal:
    if isinstance(error, exceptions.ValidationError):
        fields = dict(_messages(error.detail))
        message = " ".join(f'"{place}": {text}' if place else text for place, text in list(fields.items())[:5])
        return Refusal(400, "invalid", message, {"fields": fields})
    return Refusal(error.status_code, _CODES.get(error.status_code, error.default_code), str(error.detail))


def _messages(detail: Any, *place: str) -> Iterator[tuple[str, str]]:
    """Each message in a tree of them, with its dotted place: `answers.0.numbers`."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _messages(inner, *place, *([] if key == "non_field_errors" else [str(key)]))
    elif isinstance(detail, str):
        yield ".".join(place), str(detail)
    elif detail and all(isinstance(inner, str) for inner in detail):
        yield ".".join(place), " ".join(detail)
    else:
        yield from _messages(dict(enumerate(detail)), *place)
