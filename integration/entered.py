"""The constraints that an engineer has entered, and not yet proposed. They are kept by keys, so they follow renames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.wording import quoted
from integration.models import EnteredConstraint
from networks import models
from networks.core.constraint import Constraint
from networks.core.constraint_json import write_constraints
from networks.models import Network, Role
from networks.services.access import require
from networks.services.loading import constraint_of, load
from networks.services.storage import constraint_row


@dataclass(frozen=True)
class Entered:
    id: int
    name: str
    constraint: Constraint | None
    """Nothing if the latest version lacks one of its nodes or outcomes."""


def entered_by(user: User, network: Network) -> list[Entered]:
    source = load(network.latest).source
    found = []
    for row in _rows(user, network).order_by("name"):
        try:
            found.append(Entered(row.pk, row.name, constraint_of(row, source)))
        except (KeyError, ValueError):
            found.append(Entered(row.pk, row.name, None))
    return found


def stated_by(user: User, network: Network) -> list[dict[str, Any]]:
    return as_stated(network, entered_by(user, network))


def as_stated(network: Network, entered: Sequence[Entered]) -> list[dict[str, Any]]:
    """Those that still fit the network, as JSON. A check is found again by this, so everyone must make it alike."""
    return write_constraints(load(network.latest), (found.constraint for found in entered if found.constraint))


@transaction.atomic
def enter(user: User, network: Network, constraints: Sequence[Constraint], replacing: Sequence[int] = ()) -> None:
    """One with the name of an accepted constraint restates it. `replacing` has the ids of entered ones that go."""
    discard(user, network, replacing)
    names = set(_rows(user, network).values_list("name", flat=True))
    if taken := [constraint.name for constraint in constraints if constraint.name in names]:
        raise Error(f"You have already entered a constraint called {quoted(taken)}. Edit it, or use another name.")
    if len(names) + len(constraints) > limits.CONSTRAINTS:
        raise TooLarge(f"You can enter at most {limits.CONSTRAINTS} constraints.")
    value = load(network.latest)
    rows = models.Constraint.objects.bulk_create(constraint_row(network, value, found) for found in constraints)
    EnteredConstraint.objects.bulk_create(EnteredConstraint(author=user, constraint=row) for row in rows)


def discard(user: User, network: Network, ids: Sequence[int]) -> None:
    require(user, network.pk, Role.ENGINEER)
    _rows(user, network).filter(pk__in=ids).delete()


def take_entered(user: User, network: Network) -> list[dict[str, Any]]:
    """As JSON, for a change request. Call it in the transaction that stores them there."""
    fitting = [found for found in entered_by(user, network) if found.constraint]
    discard(user, network, [found.id for found in fitting])
    return as_stated(network, fitting)


def _rows(user: User, network: Network) -> QuerySet[models.Constraint]:
    return models.Constraint.objects.filter(network=network, entered__author=user)
