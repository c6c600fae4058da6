"""Searches a user's networks by name and description."""

import re

from django.db.models import Q, QuerySet

from accounts.models import User
from groundwork.limits import NAME_LENGTH
from groundwork.names import UNPRINTABLE
from networks.models import Network
from networks.services.members import networks_with_role


def networks_matching(user: User, search: str) -> QuerySet[Network]:
    """The user's networks whose name or description holds each word of `search`, in any letter case."""
    # `icontains` would do, except that on SQLite it folds the case of ASCII letters only.
    words = map(re.escape, UNPRINTABLE.sub(" ", search[:NAME_LENGTH]).split())
    return networks_with_role(user).filter(*(Q(name__iregex=word) | Q(description__iregex=word) for word in words))
