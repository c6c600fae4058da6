"""The endpoints for signing in, and for a user's own profile, password, tokens and audit log."""

from uuid import UUID

from django.contrib.auth import authenticate
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, views
from rest_framework.exceptions import AuthenticationFailed, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import serializers
from accounts.api.authentication import TokenAuthentication
from accounts.models import AuditEntry, Token, User
from accounts.pages.forms import PasswordForm
from accounts.services import audit, passwords, people, tokens
from accounts.services.access import signed_in_user


def _issued(user: User, name: str) -> Response:
    token, secret = tokens.create(user, name)
    return Response({"id": token.pk, "token": secret}, 201)


class SignIn(views.APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes = []

    @extend_schema(request=serializers.SignIn, responses={201: serializers.IssuedTokenSerializer}, auth=[])
    def post(self, request: Request) -> Response:
        """Exchanges a username and password for a new token. Wrong passwords are throttled as on the sign-in page."""
        given = serializers.SignIn.read(request.data)
        # django-axes marks a pause on Django's own request, where its middleware looks.
        user = authenticate(request._request, username=given["username"], password=given["password"])
        if not user:
            raise AuthenticationFailed("The username or password is wrong.")
        return _issued(user, given["name"])


class Account(views.APIView):
    @extend_schema(responses=serializers.AccountSerializer)
    def get(self, request: Request) -> Response:
        """Your account."""
        return Response(serializers.AccountSerializer(signed_in_user(request)).data)

    @extend_schema(request=serializers.Profile, responses=serializers.AccountSerializer)
    def patch(self, request: Request) -> Response:
        """Changes your name or address."""
        people.set_profile(signed_in_user(request), **serializers.Profile.read(request.data))
        return self.get(request)


class Password(views.APIView):
    @extend_schema(request=serializers.NewPassword, responses={204: None})
    def post(self, request: Request) -> Response:
        """Changes your password, and signs you out of every browser. Tokens go on working."""
        old, new = serializers.NewPassword.read(request.data).values()
        form = PasswordForm(signed_in_user(request), {"old_password": old, "new_password1": new, "new_password2": new})
        if not form.is_valid():
            raise ValidationError({name.rstrip("12"): list(map(str, errors)) for name, errors in form.errors.items()})
        passwords.change(signed_in_user(request), new)
        return Response(status=204)


class Tokens(generics.ListAPIView):
    """Your tokens, without their secrets."""

    serializer_class = serializers.TokenSerializer
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return Token.objects.filter(user=signed_in_user(self.request))

    @extend_schema(request=serializers.NewToken, responses={201: serializers.IssuedTokenSerializer})
    def post(self, request: Request) -> Response:
        """Creates a token."""
        return _issued(signed_in_user(request), serializers.NewToken.read(request.data)["name"])


class OneToken(views.APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Revokes a token."""
        tokens.revoke(signed_in_user(request), id)
        return Response(status=204)


class AuditLog(generics.ListAPIView):
    """Sign-ins and changes to your account, newest first. An administrator sees everybody's."""

    serializer_class = serializers.AuditEntrySerializer
    queryset = AuditEntry.objects.none()

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return audit.of_accounts(signed_in_user(self.request))
