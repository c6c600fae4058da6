"""A set of records as a sequence of hashes, in which a stretch of another set can be looked for."""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from numpy.typing import NDArray

from analysis.core.records.records import Observed, value_hash
from networks.core.lineage import Mask
from networks.core.network import Network
from networks.core.node import Array, Indices, Node

Hashes = NDArray[np.uint64]
SHORTEST_STRETCH = 8
BASE = 0x9E3779B97F4A7C15


def value_hashes(observed: Observed, node: Node, alike: Mask | None = None) -> Hashes:
    """A hash of each record's value for the node, or 0 if it has none. `alike` says which outcomes count as one."""
    masks, codes = observed.allowed(node)
    masks = masks if alike is None else masks @ alike
    values = [0 if m.all() else value_hash(node.key, sorted(compress(node.outcome_keys, m))) for m in masks]
    return np.array(values, np.uint64)[codes]


class Hashed(NamedTuple):
    """The records of a set that say something, in their order, each as the sum of the hashes of its values."""

    indices: Indices
    hashes: Hashes
    weights: Array

    @classmethod
    def of(cls, observed: Observed, network: Network, groups: Mapping[str, Mask | None] | None = None) -> "Hashed":
        """`groups` has the only nodes to look at, and for each of them which outcomes count as alike."""
        hashes = np.zeros(len(observed.rows), np.uint64)
        for name, alike in (dict.fromkeys(observed.observations.columns) if groups is None else groups).items():
            hashes += value_hashes(observed, network[name], alike)
        indices = np.flatnonzero((hashes != 0) & (observed.weights > 0))
        return cls(indices, hashes[indices], observed.weights[indices])

    def among(self, records: Mask) -> "Hashed":
        """Only those that are marked among all the set's records."""
        is_kept = records[self.indices]
        return Hashed(self.indices[is_kept], self.hashes[is_kept], self.weights[is_kept])

    def tallied(self) -> "Hashed":
        """One record of each kind, with the cases of all, in an order that does not depend on the file's."""
        distinct, first, kinds = np.unique(self.hashes, return_index=True, return_inverse=True)
        return Hashed(self.indices[first], distinct, np.bincount(kinds, self.weights).astype(float))

    def stretches(self, length: int) -> Hashes:
        """A rolling hash, with their weights, of the `length` records that start at each position."""
        powers, inverses = (np.full(len(self.hashes), n, np.uint64).cumprod() for n in (BASE, pow(BASE, -1, 2**64)))
        terms = (self.hashes + self.weights.astype(np.float32).view(np.uint32)) * powers
        sums = np.concatenate([np.zeros(1, np.uint64), terms.cumsum()])
        differences = sums[length:] - sums[:-length]
        return differences * inverses[: len(differences)]

    def sealed_stretches(self, length: int) -> Hashes:
        """The same through a one-way function. Rolling hashes are linear, so a difference of two would show a record.

        That function is half a block of AES under a known key, which is quick for millions of hashes at once.
        """
        blocks = np.zeros((len(stretches := self.stretches(length)), 2), "<u8")
        blocks[:, 0] = stretches
        sealed = Cipher(algorithms.AES(bytes(16)), modes.ECB()).encryptor().update(blocks.tobytes())
        return np.frombuffer(sealed, "<u8")[::2].astype(np.uint64)

    def binned(self, bins: int) -> Array:
        """How many whole cases fall into each of so many bins, into which their hashes deal them."""
        return np.bincount((self.hashes >> 32).astype(np.intp) % bins, np.ceil(self.weights), bins).astype(float)

    def recurs(self, length: int) -> bool:
        """Whether some stretch of this length occurs twice."""
        return has_twins(self.stretches(length))

    def telling_length(self) -> int:
        """A length at which no stretch recurs by chance: three times one at which none recurs within this set."""
        length = 1
        while self.recurs(length):
            length *= 2
        return max(3 * length, SHORTEST_STRETCH)

    def covered(self, length: int, is_start: Mask) -> Mask:
        """Which records lie in a stretch of this length that starts at one of the marked positions."""
        starts, positions = np.flatnonzero(is_start), np.arange(len(self.hashes))
        return np.searchsorted(starts, positions, "right") > np.searchsorted(starts, positions - length, "right")


def has_twins(hashes: Hashes) -> bool:
    return not np.diff(np.sort(hashes)).all()
