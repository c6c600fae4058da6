"""What holds for every request, so that no view can forget it.

Pages need a signed-in user unless they are marked `@login_not_required`. The content security policy allows scripts and
styles from /static/ alone: no <script> with a body, no <style>, no style="", no onclick="", no hx-on.
"""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import middleware as auth
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware import common, gzip
from django_htmx.http import HttpResponseClientRedirect

from groundwork.errors import Error
from groundwork.refusals import OVERSIZED, Refusal, refusal_for, respond

View = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"  # noqa: E501


def protective_headers(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


class Refusals:
    """Turns away what no view should be given, and presents an `Error` that a view lets through."""

    def __init__(self, view: View) -> None:
        self.view = view

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return respond(request, OVERSIZED)
        # PostgreSQL cannot compare or store text that holds one.
        is_form = request.content_type == "application/x-www-form-urlencoded"
        if "%00" in request.get_full_path() or (is_form and b"%00" in request.body):
            return respond(request, Refusal(400, "malformed", "A request cannot hold a NUL character."))
        return self.view(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return respond(request, refusal_for(error)) if isinstance(error, Error) else None


class CompressPages(gzip.GZipMiddleware):
    """A page shrinks tenfold, which a phone notices. REST is left alone, because compressing weakens its ETags."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # The answer to a POST may show a new secret beside what was typed, and its length would tell of that secret.
        is_page = request.method == "GET" and response.get("Content-Type", "").startswith("text/html")
        return super().process_response(request, response) if is_page else response


class AppendSlash(common.CommonMiddleware):
    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        # Clients follow a redirect with GET, so a POST would seem to succeed and do nothing.
        return request.method in ("GET", "HEAD") and super().should_redirect_with_slash(request)


class LoginRequired(auth.LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        # htmx would follow a redirect, and put the sign-in page inside the current one.
        if request.htmx:
            return HttpResponseClientRedirect(redirect_to_login(request.htmx.current_url_abs_path or "/").url)
        return super().handle_no_permission(request, view_func)
