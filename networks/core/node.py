"""A node with its table, as an immutable value."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from enum import StrEnum
from hashlib import sha256
from itertools import count, dropwhile, pairwise
from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from propcache import cached_property

from groundwork.errors import Error
from groundwork.public import Public
from groundwork.wording import quoted
from networks.core.origins import Origin, Stamps, origins_of, stamps
from networks.core.pieces import Piece

if TYPE_CHECKING:  # Rules need pydantic and scipy, which take longer to import than a network takes to read.
    from networks.core.generators import Generator

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Interval = tuple[float | None, float | None]
"""A low end and a high end. `None` is an open end."""
Direction = Literal["rising", "falling"]
Colour = Literal["", "green", "amber", "red", "blue", "violet"]

_NO_CASES = np.broadcast_to(np.zeros(1), 2**40)
"""A slice of this is the experience of a table that has none, and takes no memory."""


class Kind(StrEnum):
    CHANCE = "chance"
    DECISION = "decision"
    UTILITY = "utility"


@dataclass(frozen=True, eq=False, repr=False)
class Node(Public):
    """A chance, decision or utility node, with its outcomes, parents and table.

    Make a changed copy with `dataclasses.replace`. What is left out gets its default from the rest.
    """

    __internal__ = (
        "key", "outcome_keys", "shares_title", "details", "details_by_outcome", "width", "nbytes", "table_digest",
        "has_table_of", "key_of", "origins", "with_table", "with_experience", "experience_by_parents", "carried",
    )  # fmt: skip

    name: str
    outcomes: tuple[str, ...]
    parents: tuple[str, ...] = ()
    table: Array = field(default_factory=lambda: np.empty(0), repr=False)
    """Shape (*parents, outcomes). A utility's last axis has length 1. Empty unless it `has_table`."""
    origins: Stamps = field(default_factory=lambda: np.empty(0, np.uint32), repr=False)
    """A stamp for each entry of the table. By default all are imported."""
    kind: Kind = Kind.CHANCE
    key: str = ""
    """Identifies the node across renames. By default the name."""
    outcome_keys: tuple[str, ...] = ()
    title: str = ""
    outcome_titles: tuple[str, ...] = ()
    description: str = ""
    position: tuple[float, float] | None = None
    """The centre of the node in a drawing, with y growing downwards."""
    weights: tuple[float, ...] | None = None
    """Makes a utility the weighted sum of its parents, which are utilities."""
    generator: "Generator | None" = field(default=None, repr=False)
    """The parameters that the table was made from. Dropped as soon as the table departs from them."""
    shares_title: bool = field(default=False, repr=False)
    """Whether the title alone could mean another node too. `labels.distinctly_labelled` sets it. Never stored."""
    experience: Array = field(default_factory=lambda: _NO_CASES, repr=False)
    """For each of the `rows`, the number of cases behind it, or 0 for none.

    A copy with another table loses it in each row that differs, unless `with_experience` states it afresh."""
    _counted: tuple[Array, Array] | None = field(default=None, repr=False)
    """The `experience`, if there is any, and the `table`. A copy tells from these which of the two it has changed."""

    # Every field from here on is a *detail*: it is stored, compared, reverted and rebased with no code of its own.
    # Give it an immutable default, a type that pydantic can read from JSON, and a key of the same name in `NodeInFile`.
    ordered: bool = field(default=False, metadata={"noun": "ordering"})
    """Whether the outcomes are the steps of a scale, in the order in which they are listed. Numbers decide that."""
    unit: str = ""
    values: tuple[float, ...] = field(default=(), metadata={"by_outcome": True})
    """The number that each outcome stands for."""
    intervals: tuple[Interval, ...] = field(default=(), metadata={"by_outcome": True})
    """In place of `values`, the range of numbers that each outcome stands for."""
    directions: tuple[tuple[str, Direction], ...] = field(default=(), metadata={"noun": "directions of influence"})
    """By the keys of some parents, whether their later outcomes favour the node's later ones (rising) or earlier."""
    estimated_error: float | None = None
    """The estimated mean distance of the table's rows from what an expert would have said, if some are estimated."""
    colour: Colour = ""
    group: str = ""
    """The nodes of one group can be folded into one box in the graph."""
    references: tuple[str, ...] = ()
    """The sources of what the node says, each a citation or a web address."""
    reasons: tuple[tuple[str, str], ...] = field(default=(), metadata={"noun": "reasons for the arcs"})
    """By the keys of some parents, why there is an arc from them."""
    expression: str = ""
    """Makes a utility this formula of its parents, which are utilities. It calls them `x0`, `x1` and so on."""
    deterministic: bool = field(default=False, metadata={"noun": "determinism"})
    """Whether a file declared the node a function of its parents. Dropped as soon as a row is not certain."""
    carried: tuple[Piece, ...] = field(default=(), metadata={"noun": "carried pieces"})
    """What the file that the node came from says of it, and BayesKeep does not read."""

    def __post_init__(self) -> None:
        origins = self.origins if self.origins.size else stamps(self.table.shape, Origin.IMPORTED)
        table, experience = _read_only(self.table, np.float64), self._true_experience()
        vars(self).update(
            table=table,
            experience=_NO_CASES[: table.size // (table.shape[-1] or 1)] if experience is None else experience,
            _counted=None if experience is None else (experience, table),
            origins=_read_only(origins, np.uint32),
            key=self.key or self.name,
            outcome_keys=self.outcome_keys or self.outcomes,
            outcome_titles=self.outcome_titles or ("",) * len(self.outcomes),
            ordered=_is_monotone(self.values or self.intervals) if self.is_numeric else self.ordered,
            deterministic=self.deterministic and is_certain(table),
            generator=self.generator if self.generator and _made_from(self.table, self.generator) else None,
        )

    def _true_experience(self) -> Array | None:
        """The experience that still holds for the table, or None if no row has any."""
        experience = self.experience
        if self._counted and experience is self._counted[0]:
            if (counted := self._counted[1]) is self.table:
                return experience
            if counted.shape != self.table.shape:
                return None
            experience = np.where((counted == self.table).all(axis=-1).ravel(), experience, 0)
        if experience.base is _NO_CASES.base or not experience.any():
            return None
        return _read_only(experience.ravel(), np.float64)

    def with_table(self, table: Array, origins: Stamps) -> Self:
        """The same as `replace` with these two, in a third of the time. A fit may copy hundreds of nodes."""
        copy = object.__new__(type(self))
        vars(copy).update(zip(_FIELDS, _field_values(self), strict=True), table=table, origins=origins)
        copy.__post_init__()
        return copy

    def with_experience(self, experience: ArrayLike) -> Self:
        """A copy with these numbers of cases behind its rows, which may have an axis for each parent."""
        return replace(self, experience=np.asarray(experience), _counted=None)

    @property
    def has_experience(self) -> bool:
        return self._counted is not None

    @property
    def experience_by_parents(self) -> Array:
        """The `experience` with an axis for each parent."""
        return self.experience.reshape(self.table.shape[:-1])

    @property
    def label(self) -> str:
        """What people read: the title, or the name if there is none, or both if the title is ambiguous."""
        return f"{self.title} ({self.name})" if self.shares_title else self.title or self.name

    @property
    def outcome_labels(self) -> tuple[str, ...]:
        return tuple(title or name for title, name in zip(self.outcome_titles, self.outcomes, strict=True))

    @property
    def details(self) -> dict[str, object]:
        """The values of those `DETAILS` that are not at their default."""
        return {name: value for name, detail in DETAILS.items() if (value := getattr(self, name)) != detail.default}

    def details_by_outcome(self, keys: Sequence[str]) -> dict[str, Any]:
        """The details that run over the outcomes, for the outcomes with these keys. Empty if one of the keys is new."""
        found = {name: dict(zip(self.outcome_keys, getattr(self, name), strict=False)) for name in BY_OUTCOME}
        return {name: tuple(map(of.get, keys)) if of.keys() >= set(keys) else () for name, of in found.items()}

    @cached_property
    def is_numeric(self) -> bool:
        return bool(self.values or self.intervals)

    @property
    def has_table(self) -> bool:
        return self.kind is not Kind.DECISION and self.weights is None and not self.expression

    @property
    def width(self) -> int:
        """The number of entries in a row."""
        return len(self.outcomes) or 1

    @cached_property
    def nbytes(self) -> int:
        """About how much memory the node takes, which is what the cache charges for it."""
        tables = self.table.nbytes * (2 if self.generator else 1)  # A generator may keep its own copy.
        tables += self.experience.nbytes * self.has_experience
        texts = (self.description, *self.references, *(reason for _, reason in self.reasons))
        tables += sum(200 + piece.size for piece in self.carried)
        return 1_500 + sum(map(len, texts)) + 200 * len(self.outcomes) + tables + self.origins.nbytes

    @property
    def rows(self) -> Array:
        """The table with shape (rows, width)."""
        return self.table.reshape(-1, self.width)

    @cached_property
    def unassessed_rows(self) -> NDArray[np.intp]:
        """The rows that hold a filler which nobody has accepted."""
        marked = origins_of(self.origins) == Origin.NOT_ASSESSED
        return np.flatnonzero(marked.reshape(-1, self.width).any(axis=1))

    @cached_property
    def table_digest(self) -> str:
        """A hash of the entries, their origins and the rows' experience, whichever versions set them."""
        content = sha256(repr((self.table.shape, self.generator)).encode())
        content.update(self.table.tobytes())
        content.update(origins_of(self.origins).astype(np.uint8).tobytes())
        if self.has_experience:
            content.update(self.experience.tobytes())
        return content.hexdigest()

    def has_table_of(self, other: "Node") -> bool:
        """Whether the two nodes have the same entries, origins and experience. Shared nodes need no hashing."""
        return self is other or self.table_digest == other.table_digest

    def index(self, outcome: str) -> int:
        if outcome not in self.outcomes:
            known = f" Its outcomes are {quoted(self.outcomes)}." if self.outcomes else ""
            raise Error(f'"{self.name}" has no outcome "{outcome}".{known}')
        return self.outcomes.index(outcome)

    def label_of(self, outcome: str) -> str:
        index = self.index(outcome)
        return self.outcome_titles[index] or self.outcomes[index]

    def key_of(self, outcome: str) -> str:
        return self.outcome_keys[self.index(outcome)]


_FIELDS = [each.name for each in fields(Node)]
_field_values = attrgetter(*_FIELDS)


def details_from(first: str, owner: type) -> dict[str, Field]:
    """The fields of a dataclass from the one called `first` on, by name."""
    return {detail.name: detail for detail in dropwhile(lambda found: found.name != first, fields(owner))}


def nouns_of(details: dict[str, Field]) -> dict[str, str]:
    return {name: detail.metadata.get("noun", name.replace("_", " ")) for name, detail in details.items()}


DETAILS = details_from("ordered", Node)
"""The optional fields of a node, by name."""
DETAIL_NOUNS = nouns_of(DETAILS)
"""What a sentence calls each, as in "the unit of"."""
BY_OUTCOME = [name for name, detail in DETAILS.items() if detail.metadata.get("by_outcome")]
"""Those that have one item for each outcome."""


def filler(shape: tuple[int, ...], kind: Kind = Kind.CHANCE) -> Array:
    """What stands in rows that are not assessed: a uniform distribution, or a utility of zero."""
    return np.full(shape, 0.0 if kind is Kind.UTILITY else 1 / shape[-1])


def is_certain(rows: Array) -> bool:
    """Whether every entry is zero or one."""
    return bool(((rows == 0) | (rows == 1)).all())


def fresh_keys(names: Iterable[str], taken: Collection[str]) -> tuple[str, ...]:
    """Keys for new nodes or outcomes. They follow from the names, so planning again gives the same keys."""
    keys: list[str] = []
    for name in names:
        candidates = (f"{name}~{n}" if n > 1 else name for n in count(1))
        keys.append(next(key for key in candidates if key not in taken and key not in keys))
    return tuple(keys)


def _read_only(array: NDArray, dtype: type) -> NDArray:
    view: NDArray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def _is_monotone(numbers: Sequence[float | Interval]) -> bool:
    lows = [(-inf if n[0] is None else n[0]) if isinstance(n, tuple) else n for n in numbers]
    return len({a < b for a, b in pairwise(lows)}) < 2


def _made_from(table: Array, generator: "Generator") -> bool:
    return table.shape == generator.shape and np.allclose(table, generator.table(), rtol=0, atol=1e-12)


def stamps_of(nodes: Iterable[Node]) -> Stamps:
    """The stamps of all the nodes' entries, end to end."""
    return np.frombuffer(bytearray().join([node.origins.data for node in nodes]), np.uint32)
