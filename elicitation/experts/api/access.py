"""Every endpoint of an assignment exists twice: for its link's holder, and for members under the request's path."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import AllowAny
from rest_framework.request import Request

from elicitation.assignments.models import Assignment
from elicitation.panels.api.base import AssignmentView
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


class ExpertView(AssignmentView):
    """Any member may read an assignment, and only its expert may write to it. A link sets only `self.assignment`."""

    def find(self) -> None:
        if isinstance(self.request.auth, Assignment):
            self.assignment = self.request.auth
        else:
            super().find()
            if self.request.method not in ("GET", "HEAD"):
                require_own(self.user, self.assignment)


BY_LINK: dict[str, Any] = {"authentication_classes": [LinkAuthentication], "permission_classes": [AllowAny]}
