"""A Bayesian network or an influence diagram, as an immutable value."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from graphlib import CycleError, TopologicalSorter
from itertools import chain, filterfalse
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from propcache import cached_property

from groundwork.errors import Error
from groundwork.public import Displayed
from groundwork.wording import quoted, row_name, suggestion
from networks.core.constraint import Constraint
from networks.core.lineage import Lineage
from networks.core.node import Kind, Node, details_from, nouns_of
from networks.core.pieces import Piece

if TYPE_CHECKING:
    from networks.core.saved_cases import Case

DEFAULT_METHOD = "addnode-eipfp"


@dataclass(frozen=True, eq=False, repr=False)
class Network(Displayed):
    """A Bayesian network or an influence diagram, as an immutable value.

    Index it by a node's name, or iterate over it for its nodes. If it has `constraints`, its nodes are the fitted
    ones, which queries and exports see, and `source` is the network from before the fit.

    Get one from `read` or `from_json`, since the constructor checks nothing. `to_frame(name)` gives a node's table.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> network = bk.example()
    >>> network["fever"].parents, network.children["fever"]
    (('illness',), ('off_work',))
    >>> network["off_work"].rows.tolist()
    [[0.1, 0.9], [0.45, 0.55], [0.9, 0.1]]
    """

    __internal__ = (
        "of", "fitted_from", "lineages", "inference_plan", "by_key", "is_fitted", "sizes", "given_labels", "with_nodes",
        "carried", "details", "nbytes", "referents", "not_shared_with",
    )  # fmt: skip

    name: str
    nodes: Mapping[str, Node]
    description: str = ""
    observed: Mapping[str, str] = field(default_factory=dict)
    """The added nodes, each with the outcome that every query observes."""
    constraints: tuple[Constraint, ...] = ()
    method: str = DEFAULT_METHOD
    fitted_from: "Network | None" = None
    lineages: tuple[Lineage, ...] = ()
    """How each change that was applied in this process split and merged outcomes, for a rebase. Never stored."""
    inference_plan: bytes = b""
    """How to multiply the tables: see `inference.stored_plan`. It affects only speed, and is ignored if outdated."""
    cases: "tuple[Case, ...]" = ()
    """The saved cases that came with a JSON file. A server keeps its own apart, since they belong to no version."""

    # Every field from here on is a *detail*: it is stored, kept in JSON, compared, reverted and rebased with no code of
    # its own. Give it an immutable default and a type that pydantic can read from JSON. A rebase merges a tuple item by
    # item. A fitted network has the details of its source.
    carried: tuple[Piece, ...] = field(default=(), metadata={"noun": "carried pieces"})
    """What the file that the network came from says outside its nodes, and BayesKeep does not read."""
    learned_from: tuple[str, ...] = field(default=(), metadata={"noun": "list of the records that it has learned from"})
    """The digest and the checksum of each set of records that the tables have learned from, so none counts twice."""

    @classmethod
    def of(cls, name: str, nodes: Iterable[Node], description: str = "", **details: Any) -> Self:
        by_name: dict[str, Node] = {}
        for node in nodes:
            if by_name.setdefault(node.name, node) is not node:
                raise Error(f'Two nodes are called "{node.name}".')
        return cls(name, by_name, description, **details)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self.nodes)} nodes, {len(self.constraints)} constraints>"

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes.values())

    def __contains__(self, name: object) -> bool:
        return name in self.nodes

    def __getitem__(self, name: str) -> Node:
        if name not in self.nodes:
            raise Error(f'There is no node "{name}".{suggestion(name, self.nodes)}')
        return self.nodes[name]

    @property
    def source(self) -> "Network":
        """The tables that were imported or assessed: no constraints, and no added nodes."""
        return self.fitted_from or self

    @property
    def details(self) -> dict[str, Any]:
        """The values of those `NETWORK_DETAILS` that are not at their default."""
        return {name: value for name, d in NETWORK_DETAILS.items() if (value := getattr(self, name)) != d.default}

    @property
    def nbytes(self) -> int:
        """About how much memory the indexes of the nodes take, once all of them have been made."""
        return 1_000 + 250 * len(self.nodes)

    @property
    def referents(self) -> list[object]:
        """All that takes memory beyond `nbytes`, for the cache to measure."""
        return [*self, *(getattr(self, each.name) for each in fields(self) if each.name != "nodes")]

    @cached_property
    def by_key(self) -> Mapping[str, Node]:
        return {node.key: node for node in self}

    @cached_property
    def children(self) -> Mapping[str, tuple[str, ...]]:
        children: dict[str, list[str]] = {name: [] for name in self.nodes}
        for node in self:
            for parent in node.parents:
                children[parent].append(node.name)
        return {name: tuple(found) for name, found in children.items()}

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The nodes' names, parents before children."""
        # graphlib finds the same order, but takes a tenth of the time of a small network's first query for it.
        waiting = {node.name: len(node.parents) for node in self}
        mentioned = dict.fromkeys(chain.from_iterable([(node.name, *node.parents) for node in self]))
        order, children = list(filterfalse(waiting.__getitem__, mentioned)), self.children
        for name in order:
            for child in children[name]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        if len(order) < len(waiting):
            try:
                TopologicalSorter({node.name: node.parents for node in self}).prepare()
            except CycleError as error:
                raise Error(f"The arcs form a cycle: {' → '.join(error.args[1])}.") from None
        return tuple(order)

    @cached_property
    def is_influence_diagram(self) -> bool:
        return any(node.kind is not Kind.CHANCE for node in self)

    def is_fitted(self, node: Node) -> bool:
        """Whether a fit added the node, or changed its table."""
        return node.name in self.observed or not node.has_table_of(self.source[node.name])

    def ancestors(self, names: Iterable[str]) -> set[str]:
        """Return the given names, with those of all their ancestors.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> sorted(bk.example().ancestors(["illness"]))
        ['illness', 'season', 'vaccinated']
        """
        found, nodes = set(names), self.nodes
        frontier = list(map(self.__getitem__, found))
        for node in frontier:
            for parent in node.parents:
                if parent not in found:
                    found.add(parent)
                    frontier.append(nodes[parent] if parent in nodes else self[parent])
        return found

    def descendants(self, names: Iterable[str]) -> set[str]:
        """Return the given names, with those of all their descendants.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> sorted(bk.example().descendants(["fever"]))
        ['fever', 'off_work']
        """
        found = set(names)
        for name in (frontier := list(found)):
            for child in self.children.get(name, ()):
                if child not in found:
                    found.add(child)
                    frontier.append(child)
        return found

    def not_shared_with(self, other: "Network") -> set[str]:
        """The names of the nodes that are not the very same objects in `other`. An edit shares all that it leaves."""
        theirs = other.nodes.get
        return {name for name, node in self.nodes.items() if node is not theirs(name)}

    def sizes(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(self[name].width for name in names)

    def given(self, name: str, row: int) -> dict[str, str]:
        """Return the parents' outcomes in one row of a node's table. Rows count from 0.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> bk.example().given("illness", 1)
        {'season': 'winter', 'vaccinated': 'no'}
        """
        parents = self[name].parents
        indices = np.unravel_index(row, self.sizes(parents)) if parents else ()
        return {parent: self[parent].outcomes[i] for parent, i in zip(parents, indices, strict=True)}

    def row_of(self, name: str, given: Mapping[str, str]) -> int:
        """The index of the row of a node's table in which its parents have the `given` outcomes.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> bk.example().row_of("illness", {"season": "winter", "vaccinated": "no"})
        1
        """
        parents, row = self[name].parents, 0
        if set(given) != set(parents):
            each = quoted(parents) or "no parents"
            raise Error(f"{row_name(name, given)} is not a row. Give an outcome for each of {each}.")
        for parent in parents:
            row = row * self[parent].width + self[parent].index(given[parent])
        return row

    def given_labels(self, name: str, row: int) -> list[tuple[str, str]]:
        """The titles of the parents and of their outcomes in one row. Titles need not be unique, so these are pairs."""
        given = [(self[parent], outcome) for parent, outcome in self.given(name, row).items()]
        return [(parent.label, parent.label_of(outcome)) for parent, outcome in given]

    def with_nodes(self, nodes: Iterable[Node], without: Iterable[str] = ()) -> Self:
        """A copy in which `nodes` replace their namesakes or come last, and the nodes `without` are gone."""
        remaining = dict(self.nodes)
        for name in without:
            remaining.pop(name, None)
        remaining.update({node.name: node for node in nodes})
        return replace(self, nodes=remaining)


NETWORK_DETAILS = details_from("carried", Network)
"""The optional fields of a whole network, by name."""
NETWORK_DETAIL_NOUNS = nouns_of(NETWORK_DETAILS)
