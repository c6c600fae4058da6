"""Keeps what was typed into any form whose session or CSRF token has ended by the time that it is sent.

The answer is a page that holds the form's fields, hidden, and sends them to the same address again. If the user is
signed out, it also asks for their username and password, which `LoginRequired` checks and removes before the view
runs. So the server stores nothing, and no view needs to know.
"""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect

from accounts.pages.forms import SignInForm
from groundwork.refusals import Refusal, respond

PREFIX = "sign-in"
CREDENTIALS = (f"{PREFIX}-username", f"{PREFIX}-password")
EXPIRED = Refusal(
    403, "forbidden", "This form has expired, or cookies are blocked. Go back, reload the page, and send it again."
)


class LoginRequired(LoginRequiredMiddleware):
    """Sends a visitor who is not signed in to the sign-in page, or has them sign in on the way if they sent a form."""

    def process_view(self, request: Any, view_func: Any, view_args: Any, view_kwargs: Any) -> Any:
        if getattr(view_func, "login_required", True) and CREDENTIALS[0] in request.POST:
            form = _sign_in(request)
            if not form.is_valid():
                return _offer_again(request, 401, form)
        return super().process_view(request, view_func, view_args, view_kwargs)

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        return _ask_to_sign_in(request)


def csrf_failure(request: Any, reason: str = "") -> HttpResponse:
    """Django's view for a wrong CSRF token. Signing in again in another tab, or clearing cookies, leaves one."""
    # Another site's form is never offered again: one click would do what the token is there to prevent.
    own_origins = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    if request.method != "POST" or request.headers.get("Origin") not in own_origins:
        return respond(request, EXPIRED)
    if getattr(request.resolver_match.func, "login_required", True) and not request.user.is_authenticated:
        return _ask_to_sign_in(request)
    return respond(request, EXPIRED) if request.htmx else _offer_again(request, 403, None)


def _ask_to_sign_in(request: Any) -> HttpResponse:
    # htmx would follow an ordinary redirect, and put the sign-in page inside the current one.
    if request.htmx:
        return HttpResponseClientRedirect(redirect_to_login(request.htmx.current_url_abs_path or "/").url)
    if _fields(request) or request.FILES:
        return _offer_again(request, 401, SignInForm(prefix=PREFIX))
    return redirect_to_login(request.get_full_path())


def _sign_in(request: HttpRequest) -> SignInForm:
    """Signs the user in if the form that is returned is valid, and takes the credentials out of `request.POST`."""
    posted = request.POST.copy()
    credentials = {name: posted.pop(name, [""])[-1] for name in CREDENTIALS}
    # django-axes stores what was posted with a wrong password, so it is shown nothing.
    request.POST = QueryDict()
    form = SignInForm(request, credentials, prefix=PREFIX)
    if form.is_valid():
        login(request, form.get_user())
    request.POST = posted  # type: ignore[assignment]
    return form


def _fields(request: HttpRequest) -> list[tuple[str, str]]:
    """The names and values to send again. No password is ever written into a page."""
    dropped = ("csrfmiddlewaretoken", *CREDENTIALS)
    names = [name for name in request.POST if name not in dropped and "password" not in name]
    return [(name, value) for name in names for value in request.POST.getlist(name)]


def _offer_again(request: HttpRequest, status: int, form: SignInForm | None) -> HttpResponse:
    context = {"form": form, "fields": _fields(request), "files": list(request.FILES.items())}
    response = render(request, "accounts/unsent_form.html", context, status=status)
    add_never_cache_headers(response)
    return response
