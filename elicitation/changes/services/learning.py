"""Ties a request's `learn` operations to the stored records: names them, finds what stands in their way, and learns."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from analysis.core.learning.learn import LearningSummary, learn, refuse_repeat
from analysis.core.validation.curves import FEWEST_RECORDS
from analysis.core.validation.scoring import Report, silent
from analysis.records.models import RecordSet
from analysis.records.services.observations import observed_on
from analysis.records.services.overlaps import overlaps_with_learned
from analysis.records.services.record_sets import sets_of
from elicitation.changes.services.cached_plan import plan_on
from elicitation.core.operations.learning import Learn
from groundwork.errors import Error
from groundwork.shapes import Json
from networks.core.network import Network
from networks.models import Version
from networks.services.load_version import load


@dataclass(frozen=True)
class LearnedSet(LearningSummary):
    """What one set of records did to the tables, in totals. It is kept with the review, and outlives the set."""

    id: str
    name: str
    digest: str


@dataclass
class StoredLearner:
    """A plan's `Learner` for the sets that are attached to the network of its `base`."""

    base: Version
    progress: Report = silent
    learned: list[LearnedSet] = field(default_factory=list)

    def __call__(self, operation: Learn, source: Network) -> Network:
        if not (found := _set_of(self.base, operation.records)):
            raise Error(_deleted(operation.name or operation.records))
        observed = observed_on(found, self.base, source)
        compared = overlaps_with_learned(found, source)
        how = operation.experience, operation.nodes, self.progress, compared, FEWEST_RECORDS
        result = learn(source, observed, found.digest, *how)
        self.learned.append(LearnedSet(**vars(result.summary), id=str(found.pk), name=found.name, digest=found.digest))
        return result.network


def with_records_named(base: Version, operations: Sequence[Json], earlier: Sequence[Json] = ()) -> list[Json]:
    """The operations, in which each new `learn` has the name of its set. One that could not be done is refused.

    The `earlier` ones are left alone, so that a request whose records have been deleted can still be edited.
    """
    plan_on(base, operations)  # which refuses what is no list of operations
    named = list(operations)
    for index, operation in _learning(operations):
        if operation not in earlier:
            if not (found := _set_of(base, operation["records"])):
                raise Error(
                    f'Operation {index + 1} cannot be done. No set of records has the id "{operation["records"]}".'
                )
            named[index] = operation | {"records": str(found.pk), "name": found.name}
    known = len(learning_obstacles(base, earlier))
    if len(found_now := learning_obstacles(base, named)) > known:
        raise Error(found_now[-1])
    return named


def learning_obstacles(base: Version, operations: Sequence[Json]) -> list[str]:
    """A sentence for each `learn` operation whose records have been deleted, or would be counted twice."""
    obstacles, digests = [], set()
    for index, operation in _learning(operations):
        try:
            if not (found := _set_of(base, operation["records"])):
                raise Error(_deleted(operation.get("name") or operation["records"]))
            refuse_repeat(load(base), found.digest, f'the records "{found.name}"')
            if found.digest in digests:
                raise Error(
                    f'An earlier operation learns from the same records as "{found.name}", which would count twice.'
                )
            digests.add(found.digest)
        except Error as error:
            obstacles.append(f"Operation {index + 1} cannot be done. {error}")
    return obstacles


def _learning(operations: Sequence[Any]) -> Iterable[tuple[int, Json]]:
    return ((index, operation) for index, operation in enumerate(operations) if operation["op"] == "learn")


def _set_of(base: Version, id: str) -> RecordSet | None:
    with suppress(ValueError):
        return sets_of(base.network).filter(pk=UUID(id)).first()
    return None


def _deleted(name: str) -> str:
    return f'The records "{name}" have been deleted, so nothing can learn from them. Take the operation out.'
