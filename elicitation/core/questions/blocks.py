"""A question for an expert, and the block in which all of a table's questions of one form are held as arrays.

A block is a few arrays however many questions it has, so counting, ranking and applying never build a `Question`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b

import numpy as np
from propcache import cached_property

from elicitation.core.open_tables import Mask, Outcome
from groundwork.public import Public
from groundwork.wording import row_name
from networks.core.node import Array, Indices, Node


class Form(StrEnum):
    """What a question asks for: a whole row, the new outcomes' probabilities, the shares of a split, or a utility."""

    ROW = "row"
    NEW_OUTCOMES = "new_outcomes"
    SHARES = "shares"
    UTILITY = "utility"


@dataclass(frozen=True, repr=False)
class Question(Public):
    """One question about a row of a table.

    An answer lists a number for each of `outcomes`. Whatever those leave goes to `remainder`.
    """

    __internal__ = (
        "form", "outcome_labels", "remainder_labels", "share_of_label", "node_key", "given_keys", "outcome_keys",
        "remainder_keys", "share_of_key",
    )  # fmt: skip

    id: str
    node: str
    given: dict[str, str]
    """A parent that is left out does not matter to the answer."""
    outcomes: list[str]
    share_of: str | None
    """The split outcome of which the numbers are shares."""
    form: Form
    remainder: tuple[str, ...]
    outcome_labels: tuple[str, ...]
    remainder_labels: tuple[str, ...]
    share_of_label: str | None
    node_key: str
    given_keys: dict[str, str]
    outcome_keys: tuple[str, ...]
    remainder_keys: tuple[str, ...]
    share_of_key: str | None

    def __str__(self) -> str:
        return row_name(self.node, self.given)


def digest(*keys: str) -> int:
    return int.from_bytes(blake2b("\n".join(keys).encode(), digest_size=8).digest())


@dataclass(frozen=True, eq=False)
class Block:
    """All the questions of one form about one table."""

    node: Node
    parents: tuple[Node, ...]
    form: Form
    columns: Indices
    """The outcomes whose numbers are asked."""
    remainder: Indices
    rows: Indices
    """The rows that the answers go into."""
    axes: tuple[int, ...]
    """The parents that matter. Rows that agree on these share a question."""
    whole: Outcome | None = None
    """The outcome of which the numbers are shares."""
    stands_for: Indices | None = None
    """For each row of the table, the row that is asked in its place."""

    @cached_property
    def _sharing(self) -> tuple[Indices, Indices]:
        if self.stands_for is not None:
            return np.unique(self.stands_for[self.rows], return_inverse=True)
        if not self.is_shared:
            return self.rows, np.arange(len(self.rows))
        combination = np.zeros_like(self.rows)
        for axis in self.axes:
            combination = combination * self.parents[axis].width + outcomes_in(self.rows, self.parents, axis)
        _, first, slots = np.unique(combination, return_index=True, return_inverse=True)
        return self.rows[first], slots

    @property
    def is_shared(self) -> bool:
        return len(self.axes) < len(self.parents)

    @property
    def first_rows(self) -> Indices:
        """For each question, the row that it names, or the first of those."""
        return self._sharing[0]

    @property
    def slots(self) -> Indices:
        """For each of `rows`, the number of its question within the block."""
        return self._sharing[1]

    @property
    def is_stated(self) -> Mask:
        """Which of `rows` an answer gives itself. The others are derived from it."""
        return (self.rows == self.first_rows[self.slots]) & (not self.is_shared)

    def __len__(self) -> int:
        return len(self.first_rows)

    @property
    def size(self) -> int:
        """The numbers in one answer."""
        return len(self.columns)

    @property
    def outcomes(self) -> Indices:
        return np.append(self.columns, self.remainder)

    @property
    def filler(self) -> float:
        """What stands in for each number of a missing answer: all outcomes, or all parts, are equally likely."""
        return 0.0 if self.form is Form.UTILITY else 1 / len(self.outcomes)

    def unanswered(self) -> Array:
        return np.full((len(self), self.size), np.nan)

    @cached_property
    def ids(self) -> list[str]:
        """The id of each question.

        An id is a sum of hashes of keys, so the parents' order plays no part, and a block's are found at once.
        """
        asked = [self.node.outcome_keys[i] for i in self.columns] if self.node.outcomes else []
        if self.form is Form.ROW and len(self.outcomes) < self.node.width:
            asked += ["", self.node.outcome_keys[self.remainder[0]]]  # which then need not be the last outcome
        total = np.full(len(self), digest(self.node.key, self.whole.key if self.whole else "", *asked), np.uint64)
        for axis in self.axes:
            parent = self.parents[axis]
            hashes = np.array([digest(parent.key, key) for key in parent.outcome_keys], np.uint64)
            total += hashes[outcomes_in(self.first_rows, self.parents, axis)]
        return [f"q{number:016x}" for number in total.tolist()]

    def given(self, slots: Sequence[int] | Indices) -> list[tuple[int, ...]]:
        """For each of these questions, the outcome of each parent in `axes`."""
        rows = self.first_rows[np.asarray(slots, np.intp)]
        found = [outcomes_in(rows, self.parents, axis).tolist() for axis in self.axes]
        return list(zip(*found, strict=True)) if found else [()] * len(rows)

    def questions(self, slots: Sequence[int] | Indices) -> list[Question]:
        node, parents = self.node, [self.parents[axis] for axis in self.axes]
        utility = [Outcome("utility", "utility", node.label)]
        outcomes = list(map(Outcome, node.outcome_keys, node.outcomes, node.outcome_labels)) or utility
        keys, names, labels = (tuple(outcomes[i][part] for i in self.columns) for part in range(3))
        rest_keys, rest, rest_labels = (tuple(outcomes[i][part] for i in self.remainder) for part in range(3))
        share_of_key, share_of, share_of_label = self.whole or (None, None, None)
        return [
            Question(
                id=self.ids[slot],
                node=node.name,
                given={parent.name: parent.outcomes[i] for parent, i in zip(parents, given, strict=True)},
                outcomes=list(names),
                share_of=share_of,
                form=self.form,
                remainder=rest,
                outcome_labels=labels,
                remainder_labels=rest_labels,
                share_of_label=share_of_label,
                node_key=node.key,
                given_keys={parent.key: parent.outcome_keys[i] for parent, i in zip(parents, given, strict=True)},
                outcome_keys=keys,
                remainder_keys=rest_keys,
                share_of_key=share_of_key,
            )
            for slot, given in zip(slots, self.given(slots), strict=True)
        ]


def outcomes_in(rows: Indices, parents: Sequence[Node], axis: int) -> Indices:
    """The outcome that one parent has in each of these rows."""
    return rows // stride(parents, axis) % parents[axis].width


def stride(parents: Sequence[Node], axis: int) -> int:
    return int(np.prod([parent.width for parent in parents[axis + 1 :]]))
