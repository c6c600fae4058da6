"""The hashes that a network keeps of the records that it has learned from, to know them in a later file.

They are in every export, so each is of a stretch of many records, and is sealed. There is one for the whole set and one
for each of its parts, taken in three ways:

- of the records in their order, which a file keeps when it grows or is edited;
- of single columns, which it keeps when other columns come or go;
- of the tally of its kinds of record, which it keeps when it is sorted anew.

A file that was sorted anew and has also grown much keeps none of those. But when records are dealt into bins by their
hashes, its counts stay closer to the set's than those of a new sample would. So those counts are kept too.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from math import ceil

import numpy as np
from propcache import cached_property

from analysis.core.records.checksum_text import Checksum
from analysis.core.records.overlap import Overlap, chance_of_closeness, joined
from analysis.core.records.records import Observed
from analysis.core.records.sequences import Hashed, Hashes
from analysis.core.validation.curves import FEWEST_RECORDS
from networks.core.lineage import Mask
from networks.core.network import Network
from networks.core.node import Indices

PARTS, SHORTEST_PART = 16, 32
TALLY_PARTS = 64
"""A tally's parts are all short, and so more are kept: one record that is added or dropped spoils a whole part."""
COLUMNS = 8
FEWEST_CHANGES = 64
"""How often a column's value changes within a stretch, at least. Far more columns than 2**64 then share its hash."""
MOST_BINS, CASES_IN_A_BIN = 128, 16
TOO_CLOSE = 1e-4
"""A file is taken to repeat a set if fewer new samples than this share would have counts so close to it."""


class Checksums:
    """The checksums of some records, and which of the records a network knows by those that it has."""

    def __init__(self, observed: Observed, network: Network) -> None:
        self._observed, self._network = observed, network
        self._names = {network[name].key: name for name in observed.observations.columns}
        self._columns = sha256(repr(sorted(self._names)).encode()).hexdigest()[:8]

    def to_keep(self, digest: str) -> list[str]:
        """There is none for a stretch that could turn up by chance."""
        records = self._records
        count, telling = len(records.hashes), records.telling_length()
        found = [Checksum(digest, "all", count, records.sealed_stretches(count))] if count >= telling else []
        if count >= 2 * (length := max(telling, SHORTEST_PART, count // PARTS)):
            found.append(Checksum(digest, "order", length, records.sealed_stretches(length)[::length]))
        if len(parts := records.tallied().sealed_stretches(SHORTEST_PART)[::SHORTEST_PART][:TALLY_PARTS]):
            found.append(Checksum(digest, "tally", SHORTEST_PART, parts))
        if (bins := min(int(records.weights.sum()) // CASES_IN_A_BIN, MOST_BINS)) > 1:
            counts = records.binned(bins)
            found.append(Checksum(digest, "bins", bins, (counts * (counts >= FEWEST_RECORDS)).astype(np.uint64)))
        return list(map(str, [*found, *self._of_columns(digest)]))

    def remembered(self, compared: Mapping[str, Overlap] | None = None) -> Overlap:
        """The cases that the network has learned from. That is uncertain if they repeat only parts of a set.

        `compared` has, by their digests, the overlaps with the sets that are still at hand, which are known exactly.
        """
        compared, observed = compared or {}, self._observed
        kept = defaultdict[str, list[Checksum]](list)
        for each in filter(None, map(Checksum.read, self._network.learned_from)):
            if each.digest not in compared:
                kept[each.way].append(each)
        in_wholes, in_parts = self._in_columns(kept["column"]), self._in_columns(kept["column-parts"])
        for each in kept["all"] + kept["order"]:
            (in_wholes if each.way == "all" else in_parts)[_covered(self._records, each)] = True
        exact = joined([Overlap(observed.weights * (in_wholes & observed.counts)), *compared.values()], observed)
        is_left = (exact.cases == 0) & observed.counts
        if kept["tally"] or kept["bins"]:
            tally = (left := self._records.among(is_left)).tallied()
            for each in kept["tally"]:
                in_parts[_covered(tally, each)] = True
            in_parts |= any(_is_too_close(left, each) for each in kept["bins"])
        doubtful = in_parts & is_left
        return joined([exact, Overlap(observed.weights * doubtful, not doubtful.any())], observed)

    @cached_property
    def _records(self) -> Hashed:
        return Hashed.of(self._observed, self._network)

    def _column(self, key: str) -> Hashed:
        return Hashed.of(self._observed, self._network, {self._names[key]: None})

    def _of_columns(self, digest: str) -> Iterator[Checksum]:
        """The checksums of the columns whose values change most often."""
        codes = self._observed.observations.columns
        changes = {key: np.count_nonzero(np.diff(codes[name][codes[name] >= 0])) for key, name in self._names.items()}
        varied = [key for key in sorted(changes, key=lambda key: -changes[key]) if changes[key] >= FEWEST_CHANGES]
        for key in varied[:COLUMNS]:
            column = self._column(key)
            count = len(column.hashes)
            part = max(count // PARTS, ceil(1.5 * FEWEST_CHANGES * count / changes[key]))
            for way, length in {"column": count, "column-parts": part}.items():
                if len(hashes := _unguessable(column, length)) > (way == "column-parts"):
                    yield Checksum(digest, way, length, hashes, self._columns, key)

    def _in_columns(self, kept: list[Checksum]) -> Mask:
        """The records that repeat a set with other columns, in each of its hashed columns that they have.

        A set with the same columns is left to its whole records, since a follow-up of the same people repeats some.
        """
        by_set = defaultdict(list)
        for each in kept:
            if each.columns != self._columns and each.key in self._names:
                by_set[each.digest].append(_covered(self._column(each.key), each))
        found = np.zeros(len(self._observed.rows), bool)
        for columns in by_set.values():
            if all(map(len, columns)):  # The records in between have no value in these columns.
                found[min(map(np.min, columns)) : max(map(np.max, columns)) + 1] = True
        return found


def remembered_share(network: Network, digest: str, observed: Observed) -> float:
    """The share of these records that the network knows by itself to have learned from."""
    return 1.0 if digest in network.learned_from else Checksums(observed, network).remembered().share_of(observed)


def _unguessable(column: Hashed, length: int) -> Hashes:
    """The hashes of a column's successive stretches of this length, without those that follow any pattern."""
    if not FEWEST_CHANGES < length <= len(column.hashes) or column.recurs(length // 3):
        return column.hashes[:0]
    parts = column.hashes[: len(column.hashes) // length * length].reshape(-1, length)
    return column.sealed_stretches(length)[::length][np.count_nonzero(np.diff(parts), axis=1) >= FEWEST_CHANGES]


def _covered(hashed: Hashed, kept: Checksum) -> Indices:
    """The indices of the records that lie in a stretch of which this is a checksum."""
    return hashed.indices[hashed.covered(kept.length, np.isin(hashed.sealed_stretches(kept.length), kept.numbers))]


def _is_too_close(records: Hashed, bins: Checksum) -> bool:
    is_kept = bins.numbers > 0
    return chance_of_closeness(records.binned(len(is_kept))[is_kept], bins.numbers[is_kept].astype(float)) < TOO_CLOSE
