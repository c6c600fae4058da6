"""Gives REST framework's own refusals the shape that all the others have."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from rest_framework import exceptions, views
from rest_framework.response import Response

from groundwork.errors import Error
from groundwork.refusals import Refusal, refusal_for

_CODES = {400: "malformed", 401: "unauthenticated", 403: "forbidden"}

# REST framework speaks of Python's types. These are its messages, and ours in their place.
_PLAINER = {
    r"(Invalid data\. )?Expected a dictionary[^.]*\.": "This should be an object with keys.",
    r"Expected a list of items[^.]*\.": "This should be a list.",
    r"Not a valid string\.": "This should be text.",
    r"Must be a valid boolean\.": "This should be true or false.",
    r"A valid integer is required\.": "This should be a whole number.",
    r"A valid number is required\.": "This should be a finite number.",
    r"Datetime has wrong format\..*": "This should be a time such as 2026-03-02T16:04:00Z.",
    r"Ensure this field has at least 1 elements\.": "This should have at least 1 item.",
    r"Ensure this field has (.+?) elements\.": r"This should have \1 items.",
    r"The submitted data was not a file\..*": "This should be a file, sent as multipart/form-data.",
    r"No data provided": "The body should be an object with keys.",
}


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
        fields = {place: _plain(text) for place, text in _messages(error.detail)}
        message = " ".join(f'"{place}": {text}' if place else text for place, text in list(fields.items())[:5])
        return Refusal(400, "invalid", message, {"fields": fields})
    return Refusal(error.status_code, _CODES.get(error.status_code, error.default_code), str(error.detail))


def _plain(message: str) -> str:
    for theirs, ours in _PLAINER.items():
        message = re.sub(theirs, ours, message)
    return message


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
