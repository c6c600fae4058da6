"""Every endpoint of an assignment exists twice: for its link's holder, and for members under the request's path."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import AllowAny
from rest_framework.request import Request

from accounts.services.access import signed_in_user
from elicitation.assignments.models import Assignment
from elicitation.panels.api.base import PanelView
from elicitation.panels.services.assignments import require_own
from elicitation.panels.services.links import holder_of, why_dead

SCHEME = "Link"


class LinkAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Assignment]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != SCHEME.lower():
            raise AuthenticationFailed(f'Send the secret of an expert\'s link, as "Authorization: {SCHEME} <secret>".')
        if not (assignment := holder_of(secret.strip())):
            raise AuthenticationFailed(f"{why_dead(secret.strip())} Ask its sender for a new one.")
        return AnonymousUser(), assignment

    def authenticate_header(self, request: Request) -> str:
        return SCHEME


class LinkScheme(OpenApiAuthenticationExtension):
    target_class = LinkAuthentication
    name = "link"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        description = f"`{SCHEME} <secret>`, with the secret from an expert's link."
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": description}


class ExpertView(PanelView):
    def assignment(self) -> Assignment:
        """Any member may read an assignment, and only its own expert may write to it."""
        if isinstance(self.request.auth, Assignment):
            return self.request.auth
        assignment = super().assignment()
        if self.request.method not in ("GET", "HEAD"):
            require_own(signed_in_user(self.request), assignment)
        return assignment


BY_LINK: dict[str, Any] = {"authentication_classes": [LinkAuthentication], "permission_classes": [AllowAny]}
