from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from rest_framework.request import Request

from accounts.models import User


def acting(request: HttpRequest | Request) -> User:
    """The user behind a request to a view that requires one, which is every view that does not say otherwise."""
    return cast(User, request.user)


def require_administrator(user: User) -> None:
    if not user.is_administrator:
        raise PermissionDenied("Only an administrator of this instance can do this.")
