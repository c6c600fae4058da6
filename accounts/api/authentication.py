"""Signs REST requests in by their API token.

The token is looked up in middleware, so that rate limits and idempotency keys know the user before any view runs.
"""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.services import tokens
from groundwork.middleware import View
from groundwork.refusals import is_api


def _secret(request: HttpRequest | Request) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def token_middleware(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if is_api(request) and (secret := _secret(request)) is not None:
            request.user = tokens.bearer(secret) or AnonymousUser()
        return view(request)

    return middleware


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, None] | None:
        if _secret(request) is None:
            return None
        if not request._request.user.is_authenticated:
            raise AuthenticationFailed("This token is wrong, or has been revoked.")
        return request._request.user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        description = "Create a token on your account's page, or with POST /api/v1/sign-in/."
        return {"type": "http", "scheme": "bearer", "description": description}
