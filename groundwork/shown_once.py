"""Shows a new link or token on the page after a redirect, so that reloading that page does not make a second one.

    return show_once(reverse("accounts:tokens"), secret, "Your new token", "Send it in the Authorization header.")

`base.html` draws it at the top of that page. The server stores only a secret's digest, so the secret itself crosses
the redirect in a signed cookie, which the page deletes.
"""

from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers

from groundwork.middleware import View

COOKIE = "bayeskeep_shown_once"
SECONDS = 120


def show_once(address: str, secret: str, label: str, help: str = "") -> HttpResponse:
    """Redirects to the page at `address`, which shows `secret` under `label` with a button that copies it."""
    path = urlsplit(address).path
    signed = signing.dumps({"secret": secret, "label": label, "help": help}, salt=COOKIE + path, compress=True)
    response = HttpResponseRedirect(address)
    response.set_cookie(
        COOKIE, signed, SECONDS, path=path, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Strict"
    )
    return response


def deliver_secret(view: View) -> View:
    """Middleware that gives a waiting secret to its page as `request.shown_once`, and deletes the cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if COOKIE in request.COOKIES and request.user.is_authenticated and "HX-Request" not in request.headers:
            # The signature holds only at the page's own path.
            with suppress(signing.BadSignature):
                shown = signing.loads(request.COOKIES[COOKIE], salt=COOKIE + request.path, max_age=SECONDS)
                vars(request)["shown_once"] = shown
        response = view(request)
        if "shown_once" in vars(request):
            response.delete_cookie(COOKIE, request.path)
            add_never_cache_headers(response)
        return response

    return middleware
