"""Turns an exception into the status, code and message that the user gets, alike for pages, REST and jobs.

Views raise (`Error`, `PermissionDenied("why")`, `Http404`) and never build an error response. Under /api/ the answer is

    {"error": {"code": "stale", "message": "This network has changed ...", "detail": {}}}

and elsewhere it is a page. An `Error` with a `detail` attribute, a JSON object, passes that on.
"""

import errno
import sys
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from django.core import exceptions
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string

from groundwork import limits
from groundwork.errors import Busy, Conflict, Error, Stale, TooLarge


@dataclass(frozen=True)
class Refusal:
    """What a user is told about a failure: an HTTP status, a code for programs, and a message for people."""

    status: int
    code: str
    message: str
    detail: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message, "detail": self.detail}}

    @property
    def title(self) -> str:
        return _TITLES.get(self.status) or HTTPStatus(self.status).phrase.capitalize()


_TITLES = dict.fromkeys((400, 405, 409), "That cannot be done") | {403: "Not allowed", 500: "Something went wrong"}

NOT_FOUND = Refusal(404, "not_found", "There is nothing at this address, or nothing that you may see.")
WRONG_METHOD = Refusal(405, "method_not_allowed", "This address does not take that kind of request. Nothing was done.")
OVERSIZED = Refusal(413, "too_large", f"An upload has at most {limits.UPLOAD_BYTES // limits.MIB} MiB. Try gzip.")
UNEXPECTED = Refusal(500, "server_error", "BayesKeep ran into a fault of its own. The server's log has the details.")
DISK_FULL = Refusal(503, "disk_full", "The server cannot write to its disk, which may be full. Tell its administrator.")
DATABASE_AWAY = Refusal(503, "unavailable", "The database is not answering. Try again in a moment.")


def refusal_for(error: BaseException | None) -> Refusal:
    """The status, code and message for an exception. One that was not expected is never shown."""
    detail = getattr(error, "detail", {})
    match error:
        case Conflict():
            return Refusal(409, "conflict", str(error), {"constraints": error.constraints, **detail})
        case Stale():
            return Refusal(409, "stale", str(error), detail)
        case TooLarge():
            return Refusal(413, "too_large", str(error), detail)
        case Error():
            return Refusal(400, "refused", str(error), detail)
        case Busy():
            return Refusal(503, "busy", str(error))
        case Http404():
            return NOT_FOUND
        case exceptions.PermissionDenied():
            return Refusal(403, "forbidden", str(error) or "Your role does not allow this.")
        case exceptions.RequestDataTooBig():
            return OVERSIZED
        case exceptions.TooManyFieldsSent() | exceptions.TooManyFilesSent():
            return Refusal(413, "too_large", "This form has too many fields or files. Send it in parts.")
        case exceptions.DisallowedHost():
            return Refusal(400, "malformed", "This is not the server's address. To make it so, set BAYESKEEP_URL.")
        case exceptions.SuspiciousOperation() | exceptions.BadRequest() | MultiPartParserError():
            return Refusal(400, "malformed", "The request is malformed.")
        case MemoryError():
            return Refusal(413, "too_large", "The server has too little memory for this.")
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return DISK_FULL
        case OperationalError() | InterfaceError():
            return DISK_FULL if _is_about_the_disk(error.__cause__) else DATABASE_AWAY
    return UNEXPECTED


def _is_about_the_disk(cause: BaseException | None) -> bool:
    on_sqlite = getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
    return on_sqlite or getattr(cause, "sqlstate", "") == "53100"


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def respond(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """The refusal as JSON for REST, as one sentence for htmx, and otherwise as a page."""
    headers = {"Retry-After": "5"} if refusal.status == 503 else {}
    if is_api(request):
        return JsonResponse(refusal.as_json(), status=refusal.status, headers=headers)
    if request.headers.get("HX-Request"):
        return HttpResponse(refusal.message, "text/plain; charset=utf-8", refusal.status, headers=headers)
    # Saying who is signed in needs the database, which may be what failed.
    page = render_to_string("refusal.html", {"refusal": refusal}, request if refusal.status < 500 else None)
    return HttpResponse(page, status=refusal.status, headers=headers)


def handler(request: HttpRequest, exception: BaseException | None = None) -> HttpResponse:
    """Django's handler for 400, 403, 404 and 500. It passes no exception to the last."""
    return respond(request, refusal_for(exception or sys.exception()))
