"""Finds the records of a stored set that a network has already learned from, as part of other sets."""

from contextlib import suppress

import numpy as np

from analysis.core.records.checksums import Checksums
from analysis.core.records.overlap import Overlap, overlap
from analysis.core.records.records import Observed
from analysis.core.records.table import packed, unpacked
from analysis.records.models import KeptOverlap, RecordSet
from analysis.records.services.observations import observed_on
from groundwork.errors import Error
from networks.core.network import Network
from networks.services.load_version import load


def learned_part(found: RecordSet, observed: Observed, network: Network) -> Overlap:
    """The cases that `network` has learned from other sets. `observed` is `found` in the terms of that network."""
    return Checksums(observed, network).remembered(overlaps_with_learned(found, network))


def overlaps_with_learned(found: RecordSet, network: Network) -> dict[str, Overlap]:
    """By digest, what `found` repeats of each other learned set that is still stored, or that has left marks on it."""
    digests = set(network.learned_from) - {found.digest}
    others = RecordSet.objects.filter(network=found.network_id, digest__in=digests).defer("data")
    overlaps = {other.digest: _between(found, other) for other in others}
    for kept in found.kept_overlaps.filter(digest__in=digests):
        is_certain, (cases,) = unpacked(bytes(kept.data))
        overlaps[kept.digest] = Overlap(cases, is_certain)
    return overlaps


def overlaps_to_keep(deleted: RecordSet) -> list[KeptOverlap]:
    """Before a learned set is deleted, marks in each other set which of its own records the two have in common."""
    kept = []
    if deleted.digest in load(deleted.network.latest).learned_from:
        for other in deleted.network.record_sets.exclude(digest=deleted.digest).defer("data"):
            with suppress(Error):  # It has been deleted meanwhile.
                if np.any((found := _between(other, deleted)).cases):
                    data = packed(found.is_certain, [found.cases])
                    kept.append(KeptOverlap(record_set=other, digest=deleted.digest, data=data))
    return kept


def _between(new: RecordSet, old: RecordSet) -> Overlap:
    version = max(new.version, old.version, key=lambda each: each.number or 0)
    return overlap(observed_on(new, version), observed_on(old, version), load(version))
