"""Finds the user who is making a request, and checks that a user is an administrator."""

from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from accounts.models import User


def signed_in_user(request: HttpRequest) -> User:
    """The signed-in user. Every view has one unless it is marked `@login_not_required`."""
    return cast(User, request.user)


def require_administrator(user: User) -> None:
    if not user.is_administrator:
        raise PermissionDenied("Only an administrator of this instance can do this.")
