"""Gives a stored set of records in the terms of any version or proposal, through renames, splits, merges and reverts.

    observed = observed_on(record_set, version)     # .observations and .weights, for `load(version)` or its source

Nothing here checks a permission, and what it returns is never cached. Callers show it to engineers and owners alone.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import cast
from uuid import UUID

from django.db.models import Q

from analysis.core.records.ancestry import Ancestry, heirs
from analysis.core.records.records import Heirs, Observed, Records
from analysis.records.models import RecordSet
from groundwork.errors import Error
from networks.core.diff import lineage_between
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.models import Outcome, Version
from networks.services.load_version import load
from networks.services.saved_cases import lineage_wanted

DELETED = "The records have been deleted."


def observed_on(record_set: RecordSet, version: Version, proposed: Network | None = None) -> Observed:
    """With `proposed`, they are for that network, which a plan has just made from the version and is not stored."""
    data = RecordSet.objects.filter(pk=record_set.pk).values_list("data", flat=True).first()
    if data is None:
        raise Error(DELETED)
    records = replace(Records.from_bytes(bytes(data)), chosen_by=record_set.chosen_by)
    network = proposed or load(version)
    nodes = network.source.by_key
    reshaped = [v.key for v in records.nodes if v.key in nodes and {*nodes[v.key].outcome_keys} != {*v.outcome_keys}]
    return records.on(network, heirs_between(reshaped, record_set.version, version, proposed) if reshaped else None)


def heirs_between(node_keys: Collection[str], start: Version, end: Version, proposed: Network | None = None) -> Heirs:
    """Tells each node's `Ancestry` its history. A proposal comes last, after a return to its base."""
    base = end if end.number else end.parent
    assert base
    assert base.number
    assert start.number
    line = list(end.network.versions.filter(number__lte=max(start.number, base.number)).order_by("number"))
    stated, lineage_of, found = _outcome_keys(node_keys, line[-1], end), cache(_lineage_of), {}
    for node in node_keys:
        ancestry, outcomes = Ancestry(node), {}
        keys: list[str] = []
        for version in line:
            before, keys = keys, stated.get((version.pk, node), keys)
            is_reshaped = before and not set(keys) <= set(before)
            outcomes[version.pk] = ancestry.advance(keys, lineage_of(version) if is_reshaped else Lineage())
        if end is not base:
            ancestry.return_to(outcomes[base.pk])
            keys = stated.get((end.pk, node), list(outcomes[base.pk]))
            outcomes[end.pk] = ancestry.advance(keys, Lineage() if {*keys} <= {*outcomes[base.pk]} else lineage_of(end))
        last = outcomes[end.pk]
        if proposed:
            ancestry.return_to(last)
            last = ancestry.advance(proposed.by_key[node].outcome_keys, lineage_between(load(end), proposed))
        found[node] = heirs(outcomes[start.pk], last)
    return found


def _outcome_keys(node_keys: Collection[str], last: Version, end: Version) -> dict[tuple[UUID, str], list[str]]:
    """By a version's id and a node's key, the keys of its outcomes, wherever that version stores the node anew."""
    versions = Q(node__version__network=end.network_id, node__version__number__lte=last.number) | Q(node__version=end)
    rows = Outcome.objects.filter(versions, node__key__in=node_keys, node__fitted=False).order_by("rank")
    keys = defaultdict(list)
    for version, node, key in rows.values_list("node__version", "node__key", "key"):
        keys[version, node].append(key)
    return dict(keys)


def _lineage_of(version: Version) -> Lineage:
    if not version.number and not hasattr(version, "change"):
        raise Error("Its change request has been edited since this proposal was made. Send it for review again.")
    ((_, lineage),) = lineage_wanted.send(Version, proposal=version)
    return cast("Lineage", lineage)
