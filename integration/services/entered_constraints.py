"""The constraints that an engineer has entered and not yet proposed. Only that engineer sees them.

They are stored by keys, so they follow renames, and each merge carries them across its splits. One that the network
can no longer hold keeps its numbers, under the names that it last had.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from groundwork import limits
from groundwork.errors import Error, Stale, TooLarge
from groundwork.shapes import Json
from groundwork.wording import quoted
from integration.models import EnteredConstraint
from networks import models
from networks.core.carried_constraints import carried_constraint
from networks.core.constraint import Constraint
from networks.core.constraint_json import check_constrainable, write_constraints
from networks.core.lineage import Lineage
from networks.core.network import Network as NetworkValue
from networks.models import Network, Role, Version
from networks.services.access import require
from networks.services.constraint_rows import constraint_of, constraint_row
from networks.services.load_version import load


@dataclass(frozen=True)
class Entered:
    id: int
    """An edit gives it a new one, so a form can say which state it was drawn from."""
    last_json: Json
    """With all its groups, and in the names that held when it last fitted the network."""
    constraint: Constraint | None
    """`None` if it does not fit the network."""

    @property
    def name(self) -> str:
        return self.last_json["name"]


def entered_by(user: User, network: Network) -> list[Entered]:
    source = load(network.latest).source
    rows = _rows(network).filter(author=user).order_by("constraint__name")
    return [Entered(row.constraint_id, row.last_json, _fitting(row.constraint, source)) for row in rows]


def stated_by(user: User, network: Network) -> list[Json]:
    """The user's entered constraints that fit the latest version, as JSON."""
    return as_stated(network, entered_by(user, network))


def as_stated(network: Network, entered: Sequence[Entered]) -> list[Json]:
    """Those of `entered` that fit the latest version, as JSON. A check's job is found again by this list."""
    return write_constraints(load(network.latest), (found.constraint for found in entered if found.constraint))


def fingerprint(entered: Sequence[Entered]) -> str:
    """A text that changes whenever the constraints that "Fit and review" would propose do."""
    return str([found.id for found in entered if found.constraint])


@transaction.atomic
def enter(user: User, network: Network, constraints: Sequence[Constraint], replacing: Sequence[int] = ()) -> None:
    """Store constraints for `user`, in place of the entered ones with the ids in `replacing`."""
    discard(user, network, replacing)
    names = set(_rows(network).filter(author=user).values_list("constraint__name", flat=True))
    if taken := [constraint.name for constraint in constraints if constraint.name in names]:
        raise Error(f"You have already entered a constraint called {quoted(taken)}. Edit it, or use another name.")
    if len(names) + len(constraints) > limits.CONSTRAINTS:
        raise TooLarge(f"You can enter at most {limits.CONSTRAINTS} constraints.")
    _store(user, network, load(network.latest), constraints)


@transaction.atomic
def discard(user: User, network: Network, ids: Sequence[int]) -> None:
    """Delete entered constraints. Of two requests that race for one, the second is refused."""
    require(user, network.pk, Role.ENGINEER)
    deleted, _ = _rows(network).filter(author=user, constraint__pk__in=ids).delete()
    if deleted < len(ids):
        raise Stale("That constraint has been edited, discarded or proposed since this page was drawn.")
    models.Constraint.objects.filter(pk__in=ids).delete()


def restore(user: User, network: Network, value: NetworkValue, constraints: Iterable[Constraint], note: str) -> None:
    """Put constraints back among the user's entered ones. They are in the names of `value`.

    Nothing is refused or overwritten: `note` is added to a name that is taken. One that is entered or accepted with
    the same numbers is not repeated.
    """
    taken = dict(_rows(network).filter(author=user).values_list("constraint__name", "constraint__digest"))
    known = {*taken.values(), *network.latest.constraints.values_list("digest", flat=True)}
    for constraint in constraints:
        if constraint_row(network, value, constraint).digest not in known:
            stem = f"{constraint.name[: limits.NAME_LENGTH - len(note) - 10]} ({note})"
            names = chain([constraint.name, stem], (f"{stem} {number}" for number in count(2)))
            name = next(name for name in names if name not in taken)
            taken[name] = ""
            _store(user, network, value, [replace(constraint, name=name)])


def carry_entered(base: Version, version: Version, lineage: Lineage) -> None:
    """Carry everybody's entered constraints across a merge, whose splits and joins of outcomes are `lineage`."""
    for entered in _rows(base.network):
        before, after = load(base).source, load(version).source
        with suppress(Error):  # One that cannot follow stays as it is.
            old = constraint_of(entered.constraint, before)
            if (new := carried_constraint(old, before, after, lineage)) is not old:
                row = constraint_row(base.network, after, new)
                fields = {name: getattr(row, name) for name in ("groups", "entries", "stated", "n", "digest")}
                models.Constraint.objects.filter(pk=entered.constraint_id).update(**fields)
                _rows(base.network).filter(pk=entered.pk).update(last_json=_named(after, new))


def _fitting(row: models.Constraint, source: NetworkValue) -> Constraint | None:
    with suppress(Error):
        constraint = constraint_of(row, source)
        check_constrainable(source, constraint.axes)
        return constraint
    return None


def _store(user: User, network: Network, value: NetworkValue, constraints: Sequence[Constraint]) -> None:
    rows = models.Constraint.objects.bulk_create(constraint_row(network, value, found) for found in constraints)
    EnteredConstraint.objects.bulk_create(
        EnteredConstraint(author=user, constraint=row, last_json=_named(value, found))
        for row, found in zip(rows, constraints, strict=True)
    )


def _named(value: NetworkValue, constraint: Constraint) -> Json:
    return write_constraints(value, [constraint], all_groups=True)[0]


def _rows(network: Network) -> QuerySet[EnteredConstraint]:
    return EnteredConstraint.objects.filter(constraint__network=network).select_related("constraint")
