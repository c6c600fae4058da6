"""The working copy of a network that a change request's operations are done to, and what it records for planning.

An operation that needs no expert changes its tables at once. One that does only changes the structure: the table
becomes *open*, holds fillers, and remembers its old numbers and its changes. Everything is recorded by keys, so
later renames and reorderings need no bookkeeping.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

import numpy as np

from elicitation.core.open_tables import Mask, OpenTable, Outcome, TableChange
from elicitation.core.tables import blank
from groundwork import limits
from groundwork.errors import Error
from networks.core.carried_constraints import carried_constraint
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.core.node import Indices, Node, fresh_keys
from networks.core.validation import check_node, check_structure, table_shape


class OutOfOrder(Error):
    """An operation cannot be done in its place in the list, though it might be in an earlier one."""


@dataclass(frozen=True)
class Loss:
    """What an inexact operation loses."""

    operation: int
    bits: float | None
    """The I-divergence, or nothing where it depends on a policy or on numbers that are not assessed yet."""
    words: str


class FirstIdentity(NamedTuple):
    """What identifies a node or an outcome that a request makes, even where another base gives it another key."""

    name: str
    """The name that it was first given."""
    sources: frozenset[str] = frozenset()
    """The outcome that it is a part of, or those that were merged into it."""


class WorkingCopy:
    """A network part of the way through a request's operations, with the tables that they have left open."""

    def __init__(self, base: Network, beside: Network | None = None) -> None:
        """Start from `base`.

        New keys also avoid those of `beside`, so that both sides of a rebase choose the same ones.
        """
        self._bases = [base.source, *([beside.source] if beside else [])]
        self.base = base.source
        self.network = base.source
        self.operation = 0
        """The index of the operation that is being done."""
        self.open: dict[str, OpenTable] = {}
        """The tables that an expert must complete, by their nodes' keys."""
        self.stated: set[str] = set()
        """The nodes whose fillers the request itself states or accepts."""
        self.rules: dict[str, tuple[Node, tuple[Node, ...]]] = {}
        """By key, each node that has or has outgrown a rule, with its parents, as they were when the rule last held."""
        self.lineage = Lineage()
        self.born: dict[tuple[str, str], FirstIdentity] = {}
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
        """The named node, which is refused if it is a decision or a weighted sum."""
        if not (node := self.network[name]).has_table:
            raise Error(f'"{name}" is a {"decision" if node.weights is None else "weighted sum"}, and has no table.')
        return node

    def require_unused(self, name: str) -> None:
        if name in self.network:
            raise Error(f'There is already a node "{name}". Choose another name.')

    def keyed(self, given: Mapping[str, str]) -> dict[str, str]:
        """Some nodes with one outcome each, by their keys in place of their names."""
        return {self.network[name].key: self.network[name].key_of(outcome) for name, outcome in given.items()}

    def put(self, *nodes: Node, without: Sequence[str] = ()) -> None:
        """Put nodes in place of their namesakes, and remove the nodes `without`. The constraints follow."""
        for node in nodes:
            old = self.network.nodes.get(node.name, node)
            names = dict(zip(node.outcome_keys, node.outcomes, strict=True))
            for outcome in map(Outcome, old.outcome_keys, old.outcomes, old.outcome_labels):
                if names.get(outcome.key) != outcome.name:
                    self.former[old.key, outcome.key] = outcome
        for name in without:
            self.open.pop(self.network[name].key, None)
        self._become(self.network.with_nodes(nodes, without), {*without, *(node.name for node in nodes)})

    def rename(self, names: Mapping[str, str]) -> None:
        """Give nodes new names, all at once, so that two can swap theirs."""
        self.former_nodes |= {name: self.network[name].key for name in names}
        nodes = [
            replace(node, name=names.get(node.name, node.name), parents=tuple(names.get(p, p) for p in node.parents))
            if not names.keys().isdisjoint((node.name, *node.parents))
            else node
            for node in self.network
        ]
        self._become(replace(self.network, nodes={node.name: node for node in nodes}), set(names))

    def _become(self, network: Network, touched: set[str]) -> None:
        """Take `network` as the current one, and carry the constraints over to it.

        A constraint that cannot follow is only marked, since a later operation may restate or retire it.
        """
        for name, constraint in self.constraints.items():
            if name not in self.broken and not touched.isdisjoint(constraint.axes):
                try:
                    self.constraints[name] = carried_constraint(constraint, self.network, network, self.lineage)
                except Error as error:
                    self.broken[name] = f"After operation {self.operation + 1}: {error}"
        self.network = network

    def change(self, nodes: Iterable[Node], changes: Mapping[str, TableChange]) -> None:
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
        """The record of a node's open table, or a fresh one if no operation has opened it yet."""
        if node.key not in self.open:
            return OpenTable(node, self.parents(node))
        if len(node.unassessed_rows) < len(node.rows):
            raise OutOfOrder(f'An earlier operation sets rows of "{node.name}". Put that operation after this one.')
        return self.open[node.key]

    def require_assessed(self, names: Iterable[str]) -> None:
        """Refuse to go on if an expert has yet to complete one of these nodes' tables."""
        for name in sorted(names):
            if table := self.open.get(self.network[name].key):
                first = table.changes[0].operation + 1
                raise OutOfOrder(
                    f'It computes from the table of "{name}", which operation {first} leaves to be assessed. '
                    f"Put it before operation {first}, or make it a second request once this one is merged."
                )

    def node_key(self, name: str) -> str:
        """Make the key of a new node from the name that it was first given."""
        born = {node: first.name for (node, outcome), first in self.born.items() if not outcome}
        (key,) = fresh_keys([name], {*born, *(key for base in (*self._bases, self.network) for key in base.by_key)})
        self.born[key, ""] = FirstIdentity(fresh_keys([name], born.values())[0])
        return key

    def outcome_keys(self, node: Node, names: Sequence[str], sources: Sequence[str] = ()) -> tuple[str, ...]:
        """Make the keys of new outcomes from their first names. They take the place of the outcomes `sources`."""
        twins, replaced = [node, *(base.by_key.get(node.key, node) for base in self._bases)], frozenset(sources)
        former = (outcome for key, outcome in self.former if key == node.key)
        keys = fresh_keys(names, {*former, *(key for twin in twins for key in twin.outcome_keys)})
        alike = {b.name for (of, key), b in self.born.items() if of == node.key and key and b.sources == replaced}
        for key, name in zip(keys, fresh_keys(names, alike), strict=True):
            self.born[node.key, key] = FirstIdentity(name, replaced)
        self.lineage = self.lineage.with_outcomes(node.key, keys, sources)
        return keys

    def successors(self, node: Node, outcomes: Iterable[str]) -> Mask:
        """Which of a node's outcomes are, or took the place of, the outcomes with these keys."""
        return self.lineage.successors(node, outcomes)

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
