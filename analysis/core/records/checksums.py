"""The hashes that a network keeps of the records that it has learned from, to know them in a later file.

They are in every export, so each is of a stretch of many records. There is one for the whole set and one for each of
its parts, taken in three ways:

- of the records in their order, which a file keeps when it grows or is edited;
- of single columns, which it keeps when other columns come or go;
- of the tally of its kinds of record, which it keeps when it is sorted anew.

A checksum is written `DIGEST/LENGTH:HASHES`. That of a tally ends in ` tally`, and that of a column in ` whole` or
` parts`, a hash of the set's columns, and the node's key. That of all the records in their order has no digest.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from math import ceil

import numpy as np
from propcache import cached_property

from analysis.core.records.overlap import Overlap, joined
from analysis.core.records.records import Observed
from analysis.core.records.sequences import Hashed, Hashes
from networks.core.lineage import Mask
from networks.core.network import Network
from networks.core.node import Indices

PARTS, SHORTEST_PART = 16, 32
TALLY_PARTS = 64
"""A tally's parts are all short, and so more are kept: one record that is added or dropped spoils a whole part."""
COLUMNS = 8
FEWEST_CHANGES = 64
"""How often a column's value changes within a stretch, at least. Far more columns than 2**64 then share its hash."""
CHECKSUM = re.compile(
    r"(?:(?P<digest>[0-9a-f]+)/)?(?P<length>[1-9][0-9]{0,8}):(?P<hashes>(?:[0-9a-f]{16})+)"
    r"(?: (?P<way>tally|whole|parts))?(?: (?P<columns>[0-9a-f]{8}) (?P<key>.+))?"
)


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
        found = [_written(count, records.stretches(count))] if count >= telling else []
        if count >= 2 * (length := max(telling, SHORTEST_PART, count // PARTS)):
            found.append(f"{digest}/{_written(length, records.stretches(length)[::length])}")
        if len(parts := records.tallied().stretches(SHORTEST_PART)[::SHORTEST_PART][:TALLY_PARTS]):
            found.append(f"{digest}/{_written(SHORTEST_PART, parts)} tally")
        return [*found, *(f"{digest}/{each}" for each in self._of_columns())]

    def remembered(self, compared: Mapping[str, Overlap] | None = None) -> Overlap:
        """The cases that the network has learned from. That is uncertain if they repeat only parts of a set.

        `compared` has, by their digests, the overlaps with the sets that are still at hand, which are known exactly.
        """
        compared, observed = compared or {}, self._observed
        kept = filter(None, map(CHECKSUM.fullmatch, self._network.learned_from))
        kept_here = [each for each in kept if each["digest"] not in compared]
        in_wholes, in_parts = self._in_columns(kept_here, "whole"), self._in_columns(kept_here, "parts")
        for each in kept_here:
            if not each["way"]:
                (in_parts if each["digest"] else in_wholes)[_covered(self._records, each)] = True
        exact = joined([Overlap(observed.weights * (in_wholes & observed.counts)), *compared.values()], observed)
        is_left = (exact.cases == 0) & observed.counts
        if tallies := [each for each in kept_here if each["way"] == "tally"]:
            tally = self._records.among(is_left).tallied()
            for each in tallies:
                in_parts[_covered(tally, each)] = True
        doubtful = in_parts & is_left
        return joined([exact, Overlap(observed.weights * doubtful, not doubtful.any())], observed)

    @cached_property
    def _records(self) -> Hashed:
        return Hashed.of(self._observed, self._network)

    def _column(self, key: str) -> Hashed:
        return Hashed.of(self._observed, self._network, {self._names[key]: None})

    def _of_columns(self) -> Iterator[str]:
        """The checksums of the columns whose values change most often."""
        codes = self._observed.observations.columns
        changes = {key: np.count_nonzero(np.diff(codes[name][codes[name] >= 0])) for key, name in self._names.items()}
        varied = [key for key in sorted(changes, key=lambda key: -changes[key]) if changes[key] >= FEWEST_CHANGES]
        for key in varied[:COLUMNS]:
            column = self._column(key)
            count = len(column.hashes)
            part = max(count // PARTS, ceil(1.5 * FEWEST_CHANGES * count / changes[key]))
            for way, length in {"whole": count, "parts": part}.items():
                if len(hashes := _unguessable(column, length)) > (way == "parts"):
                    yield f"{_written(length, hashes)} {way} {self._columns} {key}"

    def _in_columns(self, kept: list[re.Match[str]], way: str) -> Mask:
        """The records that repeat a set with other columns, in each of its hashed columns that they have.

        A set with the same columns is left to its whole records, since a follow-up of the same people repeats some.
        """
        by_set = defaultdict(list)
        for each in kept:
            if each["way"] == way and each["columns"] != self._columns and each["key"] in self._names:
                by_set[each["digest"]].append(_covered(self._column(each["key"]), each))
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
    return column.stretches(length)[::length][np.count_nonzero(np.diff(parts), axis=1) >= FEWEST_CHANGES]


def _written(length: int, hashes: Hashes) -> str:
    return f"{length}:{hashes.astype('>u8').tobytes().hex()}"


def _covered(hashed: Hashed, kept: re.Match[str]) -> Indices:
    """The indices of the records that lie in a stretch of which this is a checksum."""
    wanted = np.frombuffer(bytes.fromhex(kept["hashes"]), ">u8").astype(np.uint64)
    return hashed.indices[hashed.covered(int(kept["length"]), wanted)]
