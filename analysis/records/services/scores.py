"""Validates a version against a stored set of records: at once if that is quick, and otherwise in a job.

There are two analyses. One gives totals alone, and may be cached. Unless it is run for an engineer, it refuses totals
that would give away a few records, and any member may see its job. The other also names single records, so only
engineers see its job, and its result is never in a process's cache.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from accounts.models import User
from analysis.core.records.records import Observed
from analysis.core.validation.surprises import ImpossibleRecord, Surprise, impossible_records, surprises
from analysis.core.validation.totals import Scored, Scores, scored, totals
from analysis.records.models import RecordSet
from analysis.records.services.access import for_engineers, for_its_readers
from analysis.records.services.disclosure import disclosed
from analysis.records.services.observations import DELETED, observed_on
from analysis.records.services.overlaps import learned_part
from analysis.records.services.record_sets import targets_for
from analysis.runner import Analysis, are_small
from groundwork.errors import Error
from jobs.kinds import Progress
from jobs.models import Job
from jobs.services import now_or_later
from networks.core.network import Network
from networks.core.targets import checked_targets
from networks.models import Role, Version
from networks.services.access import require
from networks.services.load_version import load

QUICK_CELLS = 50_000
"""So many cells, for each target and once more for whole records, take about 100 ms on a small network."""
IMPOSSIBLE_LISTED = 100


@dataclass(frozen=True)
class ScoresWithRecords:
    """The totals, and the single records that stand out."""

    totals: Scores
    surprises: dict[str, list[Surprise]]
    """By target, the records whose stated outcome was least expected."""
    impossible: list[ImpossibleRecord]
    """The first hundred. The download of the scores marks them all."""


def scores_on(
    found: RecordSet, version: Version, targets: Sequence[str] = (), wait: bool = False, for_engineer: bool = False
) -> Scores | Job:
    """The totals. The targets are by default the set's own."""
    return TOTALS.run(version, wait=wait, for_engineer=for_engineer, **arguments_for(found, version, targets))


def records_on(
    user: User, found: RecordSet, version: Version, targets: Sequence[str] = (), wait: bool = False
) -> ScoresWithRecords | Job:
    require(user, found.network_id, Role.ENGINEER)
    network, arguments = load(version), arguments_for(found, version, targets)
    return now_or_later(
        is_quick(network, **arguments),
        wait,
        lambda: _with_records(network, lambda *_: None, **arguments),
        lambda: WITH_RECORDS.run(version, **arguments),
    )


def arguments_for(found: RecordSet, version: Version, targets: Sequence[str]) -> dict[str, Any]:
    """What a job needs to score a set. It names the set, so that it is deleted with it."""
    value = load(version)
    names = list(targets) or [node.name for node in targets_for(found.network, found.nodes, found.targets, value)]
    described = {"records": str(found.pk), "on": str(version.pk), "cells": found.cells}
    return described | {"targets": checked_targets(value, names)}


def observed_for(records: str, on: str, **_: Any) -> Observed:
    """The observations that a job's arguments name."""
    found = RecordSet.objects.defer("data").select_related("version").filter(pk=records).first()
    stored = Version.objects.select_related("network").filter(pk=on).first()
    if not (found and stored):
        raise Error("This proposal has been replaced." if found else DELETED)
    return observed_on(found, stored)


def totals_for(found: Scored, records: str, **_: Any) -> Scores:
    """The totals of the set that a job's arguments name, with the share of it that the network has learned from."""
    if not found.network.learned_from:
        return totals(found)
    if not (stored := RecordSet.objects.defer("data").filter(pk=records).first()):
        raise Error(DELETED)
    if stored.digest in found.network.learned_from:
        return totals(found, 1.0)
    return totals(found, learned_part(stored, found.observed, found.network).share_of(found.observed))


def is_quick(network: Network, cells: int, targets: Sequence[str], **_: Any) -> bool:
    return cells * (len(targets) + 1) <= 2 * QUICK_CELLS and are_small(network)


def _totals(network: Network, progress: Progress, for_engineer: bool = False, **arguments: Any) -> Scores:
    found = scored(network, observed_for(**arguments), arguments["targets"], progress)
    scores = totals_for(found, **arguments)
    return scores if for_engineer else disclosed(scores, network, arguments["records"])


def _with_records(network: Network, progress: Any, **arguments: Any) -> ScoresWithRecords:
    found = scored(network, observed_for(**arguments), arguments["targets"], progress)
    by_target = {target: surprises(found, target) for target in found.targets}
    return ScoresWithRecords(totals_for(found, **arguments), by_target, impossible_records(found, IMPOSSIBLE_LISTED))


TOTALS = Analysis("score_records", "Scoring the records", Scores, _totals, is_quick, for_its_readers)
WITH_RECORDS = Analysis(
    "find_surprises", "Scoring the records", ScoresWithRecords, _with_records, lambda *_, **__: False, for_engineers
)
