"""Compares any two networks: their nodes, arcs, constraints and table entries.

Nodes and outcomes are matched by their keys, so a rename or a new order changes no number. An entry is compared
with the one that stood for the same outcomes before. Under a new parent every outcome meets the same old entry,
and where a parent is gone one entry meets several, which are given as their range.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from groundwork.errors import Error
from networks.core.carried_constraints import carried_constraint
from networks.core.constraint import Constraint
from networks.core.lineage import Lineage
from networks.core.network import NETWORK_DETAILS, Network
from networks.core.node import Array, Kind, Node
from networks.core.origins import origins_of

Arc = tuple[str, str]
"""The keys of a parent and its child."""
Axes = dict[str, tuple[str, ...]]
"""For each axis of a table, its node's key and the keys of that node's outcomes."""
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class TableDiff:
    """The table of `node` in `after`, beside the table that it had in `before`."""

    before: Network
    after: Network
    node: Node
    fitted: bool = False

    @cached_property
    def old(self) -> Node | None:
        """The node as it was in `before`, or None if it had no table there."""
        old = self.before.by_key.get(self.node.key)
        return old if old and old.has_table else None

    @cached_property
    def earlier(self) -> tuple[Array, Array]:
        """The least and the greatest old entry behind each entry, by rows. NaN where there was none."""
        return self.aligned(self.old.table) if self.old else (np.full(self.node.rows.shape, np.nan),) * 2

    @cached_property
    def earlier_experience(self) -> Array:
        """For each row, the experience of the old row that it stands for, or 0 where there was none."""
        if not (self.old and self.old.has_experience):
            return np.zeros(len(self.node.rows))
        by_entry = np.broadcast_to(self.old.experience_by_parents[..., None], self.old.table.shape)
        return np.asarray(np.nan_to_num(self.aligned(by_entry)[0]).max(axis=1))

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        """By rows, whether each entry has another number or another origin than before."""
        if not self.old:
            return np.ones(self.node.rows.shape, bool)
        origins = origins_of(self.node.origins).reshape(self.node.rows.shape)
        least, greatest = self.earlier
        first, last = self.aligned(origins_of(self.old.origins))
        return (least != self.node.rows) | (greatest != self.node.rows) | (first != origins) | (last != origins)

    @cached_property
    def changed_rows(self) -> Rows:
        return np.flatnonzero(self.changed.any(axis=1))

    @cached_property
    def row_shifts(self) -> Array:
        """For each row, the most by which an entry moved. Utilities count as shares of the table's largest.

        An entry of a new outcome moved from zero. A row that is wholly new has nothing to move from, and counts as 0.
        """
        rows, (least, greatest) = self.node.rows, self.earlier
        is_new = np.isnan(least)
        shifts = np.where(is_new, abs(rows), np.maximum(abs(rows - least), abs(rows - greatest))).max(axis=1)
        shifts[is_new.all(axis=1)] = 0
        if self.node.kind is Kind.UTILITY and self.old:
            return shifts / (max(abs(rows).max(), abs(self.old.table).max()) or 1)
        return shifts

    @cached_property
    def removed_rows(self) -> Rows:
        """The rows of the old table that stood for an outcome which a parent no longer has."""
        if not self.old:
            return np.empty(0, np.intp)
        now = axes_of(self.after, self.node)
        gone = np.zeros((), bool)
        for key, outcomes in list(axes_of(self.before, self.old).items())[:-1]:
            gone = gone[..., None] | (_places(outcomes, now.get(key, outcomes)) < 0)
        return np.flatnonzero(gone)

    @cached_property
    def removed_outcomes(self) -> list[int]:
        """The columns of the old table whose outcomes are gone."""
        keys = self.old.outcome_keys if self.old else ()
        return [i for i, key in enumerate(keys) if key not in self.node.outcome_keys]

    @property
    def differs(self) -> bool:
        if (old := self.old) and self._has_same_axes:  # the usual case, with nothing to align
            return bool((old.table != self.node.table).any() or origins_of(old.origins ^ self.node.origins).any())
        return bool(self.changed_rows.size or self.removed_rows.size or self.removed_outcomes)

    @cached_property
    def _has_same_axes(self) -> bool:
        return bool(self.old and _same_axes(self.before, self.old, self.after, self.node))

    def aligned(self, array: NDArray, columns: tuple[str, ...] = ()) -> tuple[Array, Array]:
        """Rearrange an array in the old table's shape to match the new table's rows.

        Returns the least and the greatest old value behind each new entry. `columns` selects outcomes by their keys.
        """
        assert self.old
        if self._has_same_axes and not columns:
            return (array.astype(float).reshape(self.node.rows.shape),) * 2
        then, now = axes_of(self.before, self.old), axes_of(self.after, self.node)
        if columns:
            now[self.node.key] = columns
        gone = tuple(axis for axis, key in enumerate(then) if key not in now)
        shared = {key: outcomes for key, outcomes in then.items() if key in now}
        if not gone:
            return (_rearranged(array, shared, now),) * 2
        return _rearranged(array.min(gone), shared, now), _rearranged(array.max(gone), shared, now)


@dataclass(frozen=True, eq=False)
class Diff:
    """What differs between two networks. Each part is worked out when it is first used."""

    before: Network
    after: Network

    @cached_property
    def new_nodes(self) -> list[Node]:
        return [node for node in self.after if node.key not in self.before.by_key]

    @cached_property
    def removed_nodes(self) -> list[Node]:
        return [node for node in self.before if node.key not in self.after.by_key]

    @cached_property
    def kept_nodes(self) -> list[tuple[Node, Node]]:
        """Each node that both have, as it was and as it is."""
        return [(self.before.by_key[node.key], node) for node in self.after if node.key in self.before.by_key]

    @cached_property
    def edited_nodes(self) -> list[tuple[Node, Node]]:
        """Those `kept_nodes` that may differ, since the two networks do not share them."""
        earlier = self.before.by_key.get
        return [(old, node) for key, node in self.after.by_key.items() if (old := earlier(key)) and old is not node]

    @cached_property
    def new_arcs(self) -> list[Arc]:
        return _arcs_only_in(self.after, self.before)

    @cached_property
    def removed_arcs(self) -> list[Arc]:
        return _arcs_only_in(self.before, self.after)

    @cached_property
    def details(self) -> list[str]:
        """The names of those details of the whole network that differ."""
        return [name for name in NETWORK_DETAILS if getattr(self.before, name) != getattr(self.after, name)]

    @cached_property
    def tables(self) -> list[TableDiff]:
        """The source tables that differ, and then those that differ where a fit has replaced them."""
        source = _tables(self.before.source, self.after.source, fitted=False)
        fitted = (
            _tables(self.before, self.after, fitted=True) if self.before.constraints + self.after.constraints else ()
        )
        refitted = (
            table
            for table in fitted
            if self.after.is_fitted(table.node) or (table.old and self.before.is_fitted(table.old))
        )
        return [table for table in (*source, *refitted) if table.differs]

    @cached_property
    def tables_by_shift(self) -> list[TableDiff]:
        """The tables that differ, ordered by the largest change of any entry, greatest first."""
        return sorted(self.tables, key=lambda table: -table.row_shifts.max())

    @cached_property
    def constraints(self) -> list[tuple[Constraint | None, Constraint | None]]:
        """Each constraint that is new, retired or restated, as it was and as it is."""
        then, now = ({c.name: c for c in network.constraints} for network in (self.before, self.after))
        return [
            (then.get(name), now.get(name))
            for name in then | now
            if name not in then
            or name not in now
            or _content(self.before, then[name]) != _content(self.after, now[name])
        ]

    def carried_constraints(self, lineage: Lineage) -> list[str]:
        """The names of those `constraints` that differ only by following a split or a merge, or a revert of a split."""

        def has_followed(old: Constraint, new: Constraint) -> bool:
            try:
                carried = carried_constraint(old, self.before, self.after, lineage)
            except Error:  # A revert puts outcomes back with no record of which they stand for.
                shared = {
                    (node.key, key)
                    for then, node in self.kept_nodes
                    for key in then.outcome_keys
                    if key in node.outcome_keys
                }
                return _content(self.before, old, shared) == _content(self.after, new, shared)
            return _content(self.after, carried) == _content(self.after, new)

        return [new.name for old, new in self.constraints if old and new and has_followed(old, new)]


def lineage_between(before: Network, after: Network, lineages: Iterable[Lineage] | None = None) -> Lineage:
    """Join the `lineages` of the changes from `before` to `after`, less the outcomes that are gone again.

    By default they are those that `after` has gained, which are none unless it was made from `before` in this process.
    """
    then, now = before.source.lineages, after.source.lineages
    if lineages is None:
        lineages = now[len(then) :] if now[: len(then)] == then else ()
    made, nodes = reduce(Lineage.then, lineages, Lineage()).made, after.source.by_key
    return Lineage({(n, key): made[n, key] for n, key in made if n in nodes and key in nodes[n].outcome_keys})


def axes_of(network: Network, node: Node) -> Axes:
    """The axes of a node's table, each as a node's key with its outcomes' keys.

    A utility's own has the one key `""`.
    """
    return {member.key: member.outcome_keys or ("",) for member in (*(network[name] for name in node.parents), node)}


def arcs_of(network: Network, into: Iterable[Node] | None = None) -> list[Arc]:
    """All the network's arcs, or those that lead `into` some of its nodes."""
    nodes = network.nodes
    return [(nodes[parent].key, node.key) for node in (network if into is None else into) for parent in node.parents]


def _touched(network: Network, other: Network) -> list[Node]:
    """The nodes whose arcs and tables may differ in `other`: those that it does not share, and their children."""
    own = network.not_shared_with(other)
    return [node for name, node in network.nodes.items() if name in own or not own.isdisjoint(node.parents)]


def _arcs_only_in(network: Network, other: Network) -> list[Arc]:
    touched = _touched(network, other)
    known = set(arcs_of(other, (other.by_key[node.key] for node in touched if node.key in other.by_key)))
    return [arc for arc in arcs_of(network, touched) if arc not in known]


def _tables(before: Network, after: Network, fitted: bool) -> Iterator[TableDiff]:
    """The tables that may differ: all but those of shared nodes whose parents have the same outcomes."""
    for node in _touched(after, before):
        old = before.by_key.get(node.key)
        if node.has_table and not (old is node and _same_axes(before, old, after, node)):
            yield TableDiff(before, after, node, fitted)


def _same_axes(before: Network, old: Node, after: Network, new: Node) -> bool:
    return [*axes_of(before, old).items()] == [*axes_of(after, new).items()]


def _places(keys: tuple[str, ...], among: tuple[str, ...]) -> Rows:
    """Where each key stands in `among`, or -1."""
    place = {key: i for i, key in enumerate(among)}
    return np.array([place.get(key, -1) for key in keys])


def _rearranged(array: NDArray, then: Axes, now: Axes) -> Array:
    """An array over some of the axes of `now`, spread over all of them and given by rows."""
    shared = [key for key in now if key in then]
    moved = array.astype(float).transpose([list(then).index(key) for key in shared])
    for axis, key in enumerate(shared):
        if then[key] != now[key]:
            places = _places(now[key], then[key])
            moved = moved.take(places, axis)
            np.moveaxis(moved, axis, 0)[places < 0] = np.nan
    shape = [len(outcomes) for outcomes in now.values()]
    spread = moved.reshape([size if key in then else 1 for key, size in zip(now, shape, strict=True)])
    return np.broadcast_to(spread, shape).reshape(-1, shape[-1])


def _content(network: Network, constraint: Constraint, named: Container[tuple[str, str]] | None = None) -> object:
    """What a constraint says, in keys. If only some pairs of a node and an outcome are `named`, the rest are alike."""

    def key(node: Node, outcome: str) -> str | None:
        return node.key_of(outcome) if named is None or (node.key, node.key_of(outcome)) in named else None

    nodes = [network[name] for name in constraint.axes]
    groups = [
        (node.key, [{key(node, outcome) for outcome in group} for group in axis])
        for node, axis in zip(nodes, constraint.groups, strict=True)
    ]
    size = constraint.n is not None and (constraint.n.tobytes(), constraint.prior_n)
    return groups, len(constraint.given), constraint.table.tobytes(), constraint.source, size
