"""Records that have been matched to a network. They name nodes and outcomes by their keys, so they outlast renames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import compress
from typing import Self

import numpy as np
import orjson
from propcache import cached_property

from analysis.core.records.table import Codes, packed, unpacked
from networks.core.inference.records import Observations
from networks.core.lineage import Mask
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.scales import holding

Heirs = Mapping[str, Mapping[str, Mask]]
"""By the keys of a node and of one of its outcomes in the records, which of its outcomes in a version that may be."""


@dataclass(frozen=True)
class NodeValues:
    """What the records say about one node."""

    key: str
    name: str
    """The node's name at the time, for saying that it is gone."""
    outcome_keys: Sequence[str]
    masks: Mask
    """For each distinct value, the outcomes that it allows, which are none if it is missing."""
    numbers: Array
    """For each distinct value, the number that it states, or NaN. It is kept so that a split can narrow it."""
    codes: Codes
    """For each record, the index of its value."""

    def masks_on(self, node: Node, heirs: Mapping[str, Mask] | None) -> Mask:
        """`masks` for another version of the node. Without `heirs`, an outcome is the one with the same key."""
        successors = [heirs[key] if heirs else np.isin(node.outcome_keys, [key]) for key in self.outcome_keys]
        masks: Mask = self.masks @ np.array(successors)
        if node.is_numeric and (is_number := ~np.isnan(self.numbers)).any():
            masks[is_number] = holding(node, self.numbers[is_number])
        return masks

    def is_blurred_on(self, node: Node, heirs: Mapping[str, Mask] | None) -> bool:
        """Whether another version has merged two values, or one with an outcome that no record has."""
        then = np.vstack([self.masks, ~self.masks.any(axis=0)])
        now = replace(self, masks=then, numbers=np.append(self.numbers, np.nan)).masks_on(node, heirs)
        _, distinct = np.unique(np.hstack([now, then]), axis=0, return_index=True)
        now, then = now[distinct], then[distinct]
        return bool((now @ now.T & ~(then @ then.T)).any())


@dataclass(frozen=True)
class Observed:
    """Records in the terms of one version of a network, ready for inference."""

    observations: Observations
    """A value whose outcome the version lacks is a choice among no outcomes, which makes its record impossible."""
    weights: Array
    """How many cases each record stands for."""
    rows: Codes
    """Each record's row in its file, or without a file its index."""
    absent: Sequence[str] = ()
    """The nodes that the records speak of and the version lacks."""
    ignored: Sequence[str] = ()
    """The columns that were matched to no node."""
    chosen_by: str = ""
    """The key of the node by whose outcome the records were chosen, as in a case-control study. A sample has none."""
    is_choice_blurred: bool = False
    """Whether the version has merged outcomes of that node which the records tell apart."""

    @cached_property
    def counts(self) -> Mask:
        """Which records count: those that say something, and stand for more than no case."""
        says = np.zeros(len(self.rows), bool)
        for codes in self.observations.columns.values():
            says |= codes >= 0
        return says & (self.weights > 0)

    def allowed(self, node: Node) -> tuple[Mask, Codes]:
        """The outcomes that each of a node's codes allows, and each record's code. The last, -1, allows them all."""
        return self.observations.masks(node), self.observations.columns.get(node.name, np.full(len(self.rows), -1))

    def repeats(self, other: Self, network: Network) -> bool:
        """Whether these are the same cases as `other`, though one may have more columns or finer outcomes.

        They are if they share a column, and agree row by row in their weights and in every column that they share.
        """
        shared = self.observations.columns.keys() & other.observations.columns.keys()
        if not (shared and np.array_equal(self.weights, other.weights)):
            return False
        for node in map(network.__getitem__, shared):
            (masks, codes), (other_masks, other_codes) = self.allowed(node), other.allowed(node)
            if not (np.array_equal(codes < 0, other_codes < 0) and (masks @ other_masks.T)[codes, other_codes].all()):
                return False
        return True


@dataclass(frozen=True)
class Records:
    nodes: Sequence[NodeValues]
    weights: Array
    rows: Codes
    ignored: Sequence[str] = ()
    """The columns that were matched to no node. They are never stored."""
    chosen_by: str = ""
    """As in `Observed`. It is no part of `to_bytes` or of the `digest`."""

    def on(self, network: Network, heirs: Heirs | None = None) -> Observed:
        """The records as observations of a network. `heirs` has the nodes whose outcomes were split or merged."""
        columns, choices, absent, is_blurred = {}, {}, [], False
        for values in self.nodes:
            node = network.source.by_key.get(values.key)
            if node is None or node.kind is Kind.UTILITY:
                absent.append(values.name)
                continue
            masks = values.masks_on(node, (heirs or {}).get(values.key))
            is_blurred |= values.key == self.chosen_by and values.is_blurred_on(node, (heirs or {}).get(values.key))
            is_missing = ~values.masks.any(axis=1) | (masks.all(axis=1) & (node.width > 1))
            is_choice = (masks.sum(axis=1) != 1) & ~is_missing
            codes = np.where(is_missing, -1, masks.argmax(axis=1)).astype(np.int16)
            if is_choice.any():
                choices[node.name], which = np.unique(masks[is_choice], axis=0, return_inverse=True)
                codes[is_choice] = node.width + which
            columns[node.name] = codes[values.codes]
        observations = Observations(columns=columns, choices=choices, count=len(self.rows))
        return Observed(observations, self.weights, self.rows, absent, self.ignored, self.chosen_by, is_blurred)

    @property
    def digest(self) -> str:
        """A hash of which outcomes were seen together, and how often.

        It is the same for any order of rows or columns, any format, and one row of weight 2 or two rows of weight 1.
        """
        sums = np.zeros(len(self.rows), np.uint64)
        for values in self.nodes:
            masks, which = np.unique(values.masks, axis=0, return_inverse=True)
            hashes = [value_hash(values.key, sorted(compress(values.outcome_keys, mask))) for mask in masks]
            sums += np.array(hashes, np.uint64)[which][values.codes]
        counts = (sums != 0) & (self.weights > 0)
        distinct, which = np.unique(sums[counts], return_inverse=True)
        weights = np.bincount(which, self.weights[counts])
        return sha256(distinct.astype("<u8").tobytes() + weights.astype("<f4").tobytes()).hexdigest()

    def to_bytes(self) -> bytes:
        arrays = [array for values in self.nodes for array in (values.masks, values.numbers, values.codes)]
        return packed([(v.key, v.name, v.outcome_keys) for v in self.nodes], [self.weights, self.rows, *arrays])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        described, (weights, rows, *arrays) = unpacked(data)
        nodes = [
            NodeValues(key, name, outcome_keys, *arrays[3 * i : 3 * i + 3])
            for i, (key, name, outcome_keys) in enumerate(described)
        ]
        return cls(nodes, weights, rows)


def value_hash(node: str, outcomes: Sequence[str]) -> int:
    """A missing value adds nothing."""
    return int.from_bytes(sha256(orjson.dumps([node, outcomes])).digest()[:8]) if outcomes else 0
