"""The network while a request's operations are being done to it, with the record that planning needs afterwards.

An operation that needs no expert changes its tables at once. One that does only changes the structure: the table
becomes *open*, holds fillers, and remembers its old numbers and its changes. Everything is remembered by keys, so
later renames and reorderings need no bookkeeping.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

import numpy as np

from elicitation.core.changes import Change, Indices, Mask, OpenTable, Outcome
from elicitation.core.tables import blank
from groundwork import limits
from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.network import Network
from networks.core.node import Node, fresh_keys
from networks.core.validation import check_node, check_structure, table_shape


@dataclass(frozen=True)
class Loss:
    """What an inexact operation loses."""

    operation: int
    bits: float | None
    """The I-divergence, or nothing where it depends on a policy or on numbers that are not assessed yet."""
    words: str


class Birth(NamedTuple):
    name: str
    sources: frozenset[str] = frozenset()
    """The outcome that it is a part of, or those that were merged into it."""


class Draft:
    def __init__(self, base: Network) -> None:
        self.base = base.source
        self.network = base.source
        self.operation = 0
        self.open: dict[str, OpenTable] = {}
        self.stated: set[str] = set()
        """The nodes whose fillers the request itself states or accepts."""
        self.became: dict[tuple[str, str], tuple[str, ...]] = {}
        """For a node and an outcome that was split or merged, the outcomes that took its place."""
        self.born: dict[tuple[str, str], Birth] = {}
        """For a node and each outcome that the request makes. A new node has an entry with an empty outcome."""
        self.former: dict[tuple[str, str], Outcome] = {}
        """For a node and an outcome that was since renamed, split, merged or removed, what it was last called."""
        self.former_nodes: dict[str, str] = {}
        """The keys behind names that nodes no longer have."""
        self.losses: list[Callable[[], Loss]] = []
        self.constraints = {constraint.name: constraint for constraint in base.constraints}
        self.broken: dict[str, str] = {}
        """Why each of these constraints could not be carried over."""
        self.method = base.method

    def parents(self, node: Node) -> tuple[Node, ...]:
        return tuple(self.network[name] for name in node.parents)

    def children(self, node: Node) -> list[Node]:
        return [self.network[name] for name in self.network.children[node.name]]

    def with_table(self, name: str) -> Node:
        if not (node := self.network[name]).has_table:
            raise Error(f'"{name}" is a {"decision" if node.weights is None else "weighted sum"}, and has no table.')
        return node

    def positions(self, node: Node, given: Mapping[str, str]) -> list[int | None]:
        """For each parent, the index of the outcome that is given for it, if any."""
        if strangers := [name for name in given if name not in node.parents]:
            known = f"Its parents are {quoted(node.parents)}." if node.parents else "It has none."
            raise Error(f'{quoted(strangers)} is not a parent of "{node.name}". {known}')
        return [self.network[name].index(given[name]) if name in given else None for name in node.parents]

    def put(self, *nodes: Node, without: Iterable[str] = ()) -> None:
        for node in nodes:
            old, names = (
                self.network.nodes.get(node.name, node),
                dict(zip(node.outcome_keys, node.outcomes, strict=True)),
            )
            for outcome in map(Outcome, old.outcome_keys, old.outcomes, old.outcome_labels):
                if names.get(outcome.key) != outcome.name:
                    self.former[old.key, outcome.key] = outcome
        self.network = self.network.with_nodes(nodes, without)

    def rename(self, names: Mapping[str, str]) -> None:
        self.former_nodes |= {name: self.network[name].key for name in names}

        def renamed(old: Sequence[str]) -> tuple[str, ...]:
            return tuple(names.get(name, name) for name in old)

        for name, constraint in self.constraints.items():
            if not names.keys().isdisjoint(constraint.axes):
                variables, given = renamed(constraint.variables), renamed(constraint.given)
                self.constraints[name] = replace(constraint, variables=variables, given=given)
        nodes = [
            replace(node, name=names.get(node.name, node.name), parents=renamed(node.parents))
            if not names.keys().isdisjoint((node.name, *node.parents))
            else node
            for node in self.network
        ]
        self.network = replace(self.network, nodes={node.name: node for node in nodes})

    def change(self, nodes: Iterable[Node], changes: Mapping[str, Change]) -> None:
        """Put nodes whose structure changed, and open the table of each node named in `changes`."""
        nodes = list(nodes)
        after = self.checked(nodes, changes)
        blanks = []
        for name, change in changes.items():
            if after[name].has_table:
                table = self.opened(self.network.nodes.get(name, after[name]))
                self.open[after[name].key] = replace(table, changes=(*table.changes, change))
                blanks.append(blank(after[name], table_shape(after, after[name])))
        self.put(*nodes, *blanks)

    def checked(self, nodes: Sequence[Node], reshaped: Iterable[str] = ()) -> Network:
        """The structure with these nodes put in, checked before any table is allocated for them or for `reshaped`."""
        after = self.network.with_nodes(nodes)
        sizes = {name: check_node(after, after[name]) for name in (*(node.name for node in nodes), *reshaped)}
        entries = sum(sizes.get(node.name, node.table.size) for node in after)
        is_cyclic = any(node.name in after.ancestors(node.parents) for node in nodes)
        if is_cyclic or entries > limits.NETWORK_ENTRIES or len(after.nodes) > limits.NODES:
            check_structure(after)  # which words the refusal, but is too slow to run for each of many operations
        return after

    def opened(self, node: Node) -> OpenTable:
        if node.key not in self.open:
            return OpenTable(node, self.parents(node))
        if len(node.unassessed_rows) < len(node.rows):
            raise Error(f'An earlier operation sets rows of "{node.name}". Put that operation after this one.')
        return self.open[node.key]

    def require_assessed(self, names: Iterable[str]) -> None:
        """Refuse to compute from a table that is open."""
        for name in sorted(names):
            if table := self.open.get(self.network[name].key):
                first = table.changes[0].operation + 1
                raise Error(
                    f'It computes from the table of "{name}", which operation {first} leaves to be assessed. '
                    f"Put it before operation {first}, or make it a second request once this one is merged."
                )

    def node_key(self, name: str) -> str:
        taken = {*self.base.by_key, *self.network.by_key, *(node for node, _ in self.born)}
        (key,) = fresh_keys([name], taken)
        self.born[key, ""] = Birth(name)
        return key

    def outcome_keys(self, node: Node, names: Sequence[str], sources: Sequence[str] = ()) -> tuple[str, ...]:
        """Keys for new outcomes, which take the place of the outcomes `sources`."""
        taken = {*node.outcome_keys, *(outcome for key, outcome in self.former if key == node.key)}
        keys = fresh_keys(names, taken)
        self.born |= {(node.key, key): Birth(name, frozenset(sources)) for key, name in zip(keys, names, strict=True)}
        self.became |= {(node.key, source): keys for source in sources}
        return keys

    def successors(self, node: Node, outcomes: Iterable[str]) -> Mask:
        """Which of a node's outcomes are, or took the place of, the outcomes with these keys."""
        found: set[str] = set()
        frontier = list(outcomes)
        while frontier:
            if (key := frontier.pop()) not in found:
                found.add(key)
                frontier += () if key in node.outcome_keys else self.became.get((node.key, key), ())
        return np.array([key in found for key in node.outcome_keys], dtype=bool)

    def old_outcomes(self, old: Node, node: Node) -> Indices:
        """For each outcome of `node`, the index of the outcome of `old` that it is or is a part of, or -1."""
        found = np.full(node.width, -1)
        if old.outcome_keys == node.outcome_keys:
            return np.arange(node.width)
        for index, key in enumerate(old.outcome_keys):
            found[self.successors(node, [key])] = index
        return found

    def old_rows(self, old_parents: Sequence[Node], node: Node) -> Indices:
        """For each row of `node`, the row that it comes from in a table that had `old_parents`, or -1."""
        parents = {parent.key: parent for parent in self.parents(node)}
        sizes = [parent.width for parent in parents.values()]
        rows = np.zeros(sizes, np.intp)
        found = np.full(sizes, all(old.key in parents for old in old_parents))
        for old in old_parents:
            if old.key in parents:
                shape = [parent.width if key == old.key else 1 for key, parent in parents.items()]
                index = self.old_outcomes(old, parents[old.key]).reshape(shape)
                rows, found = rows * old.width + index, found & (index >= 0)
        return np.where(found, rows, -1).reshape(prod(sizes))
