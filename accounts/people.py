"""Accounts themselves. One is deactivated and never deleted, since history names its owner."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from accounts import audit
from accounts.access import require_administrator
from accounts.models import User
from groundwork.errors import Error

_ACTIONS = {
    "is_active": {True: "reactivated an account", False: "deactivated an account"},
    "is_administrator": {True: "appointed an administrator", False: "removed an administrator"},
}


def everybody(administrator: User) -> QuerySet[User]:
    require_administrator(administrator)
    return User.objects.all()


def find(administrator: User, user_id: int) -> User:
    return get_object_or_404(everybody(administrator), pk=user_id)


@transaction.atomic
def set_profile(user: User, **profile: str) -> None:
    for field, value in profile.items():
        setattr(user, field, value)
    user.save(update_fields=list(profile))
    # They may have gone to an address that is no longer the user's.
    user.resets.all().delete()
    audit.record(user, "changed their name or address", user.email)


@transaction.atomic
def set_standing(administrator: User, user: User, **standing: bool) -> None:
    """Sets `is_active`, `is_administrator`, or both."""
    require_administrator(administrator)
    administrators = User.objects.filter(is_active=True, is_administrator=True)
    # Locked, so that two administrators cannot remove each other at once.
    list(administrators.select_for_update())
    for field, value in standing.items():
        setattr(user, field, value)
        audit.record(administrator, _ACTIONS[field][value], user.username)
    user.save(update_fields=list(standing))
    if not administrators.exists():
        raise Error("This would leave the instance with no administrator. Appoint another first.")
