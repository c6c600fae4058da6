"""The operations that add an outcome, a node or an arc, or split an outcome. Their tables are left to an expert."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.operations.base import (
    AS_WRITTEN,
    NODE,
    NODES,
    OUTCOME,
    ArcOperation,
    BaseOperation,
    Claim,
    ClaimedRows,
    Names,
    OutcomeMaker,
)
from elicitation.core.operations.editing import Appearance
from elicitation.core.operations.scales import Numbered, Scaled
from elicitation.core.tables import with_outcomes
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name, Number
from groundwork.wording import counted, listed, quoted
from integration.core.arcs import with_copied_rows
from networks.core.node import Kind, Node
from networks.core.scales import amount, meanings, numbers_for, require_scale, split_interval


class AddOutcomes(OutcomeMaker, Numbered):
    keeps_rules = True

    op: Literal["add_outcomes"]
    node: Annotated[Name, NODE]
    outcomes: Annotated[Names, Field(min_length=1), AS_WRITTEN]

    def __str__(self) -> str:
        return f'Add the outcome{"s" * (len(self.outcomes) > 1)} {quoted(self.outcomes)} to "{self.node}"'

    @property
    def new_names(self) -> list[str]:
        return self.outcomes

    def apply(self, working_copy: WorkingCopy) -> None:
        node = working_copy.network[self.node]
        keys = working_copy.outcome_keys(node, self.first_names)
        require_scale(node, values=self.values, intervals=self.intervals)
        noun = "value" if node.values else "interval"
        numbers = numbers_for(node, self.outcomes, self.values or self.intervals, noun) if node.is_numeric else ()
        grown = with_outcomes(node, [*range(len(node.outcomes)), *zip(self.outcomes, keys, strict=True)], numbers)
        _change_outcomes(working_copy, grown, TableChange(Cause.NEW_OUTCOMES, working_copy.operation, node.key, keys))


class SplitOutcome(OutcomeMaker):
    keeps_rules = True

    op: Literal["split_outcome"]
    node: Annotated[Name, NODE]
    outcome: Annotated[Name, OUTCOME]
    into: Annotated[Names, Field(min_length=2), AS_WRITTEN]
    cuts: Annotated[list[Number], Field(description="For an interval, where one part ends and the next begins.")] = []
    values: Annotated[dict[Name, Number], Field(description="For a value, those of the parts."), AS_WRITTEN] = {}

    def __str__(self) -> str:
        cuts = f", at {listed(map(amount, sorted(self.cuts)))}" if self.cuts else ""
        return f'Split the outcome "{self.outcome}" of "{self.node}" into {quoted(self.into)}{cuts}'

    @property
    def new_names(self) -> list[str]:
        return self.into

    def apply(self, working_copy: WorkingCopy) -> None:
        node = working_copy.network[self.node]
        at, whole = node.index(self.outcome), node.key_of(self.outcome)
        keys = working_copy.outcome_keys(node, self.first_names, [whole])
        parts = zip(self.into, keys, strict=True)
        grown = with_outcomes(node, [*range(at), *parts, *range(at + 1, node.width)], self._numbers(node, at))
        _change_outcomes(working_copy, grown, TableChange(Cause.SPLIT, working_copy.operation, node.key, keys, whole))

    def _numbers(self, node: Node, at: int) -> Sequence[Any]:
        require_scale(node, values=self.values, intervals=self.cuts)
        if not node.intervals:
            return numbers_for(node, self.into, self.values, "value") if node.values else ()
        if len(self.cuts) != len(self.into) - 1:
            needed = counted(len(self.into) - 1, "cut point")
            raise Error(f'"{self.outcome}" is {meanings(node)[at]}. Give {needed}, to say where the parts meet.')
        return split_interval(node, at, self.cuts)

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        given = working_copy.keyed({self.node: self.outcome})
        return [ClaimedRows(child.key, given) for child in working_copy.children(working_copy.network[self.node])]


def _change_outcomes(working_copy: WorkingCopy, node: Node, change: TableChange) -> None:
    working_copy.change([node], dict.fromkeys([node.name, *working_copy.network.children[node.name]], change))


class AddNode(OutcomeMaker, Appearance, Scaled):
    keeps_rules = True

    op: Literal["add_node"]
    node: Annotated[Name, AS_WRITTEN]
    outcomes: Annotated[Names, AS_WRITTEN] = []
    parents: Annotated[Names, NODES] = []
    children: Annotated[Names, NODES] = []
    kind: Kind = Kind.CHANCE
    weights: list[Number] | None = None
    key: Annotated[Name | None, Field(description="If its name was corrected, the first one."), AS_WRITTEN] = None

    def __str__(self) -> str:
        details = {"outcomes": self.outcomes, "parents": self.parents, "children": self.children}
        told = "".join(f"; {what}: {quoted(names)}" for what, names in details.items() if names)
        return f'Add the {"node" if self.kind is Kind.CHANCE else self.kind} "{self.node}"{told}'

    @property
    def new_names(self) -> list[str]:
        return self.outcomes

    def apply(self, working_copy: WorkingCopy) -> None:
        working_copy.require_unused(self.node)
        key, weights = (
            working_copy.node_key(self.key or self.node),
            None if self.weights is None else tuple(self.weights),
        )
        node = Node(self.node, tuple(self.outcomes), tuple(self.parents), kind=self.kind, key=key, weights=weights)
        node = replace(node, outcome_keys=working_copy.outcome_keys(Node(self.node, (), key=key), self.first_names))
        children = [_with_parent(working_copy.network[child], node, None) for child in self.children]
        changes = {self.node: TableChange(Cause.NEW_TABLE, working_copy.operation, key)}
        changes |= dict.fromkeys(self.children, TableChange(Cause.NEW_PARENT, working_copy.operation, key))
        working_copy.change([self.styled(self.scaled(node)), *children], changes)

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        return [ClaimedRows(working_copy.network[child].key) for child in self.children]

    def with_keys_of(self, earlier: BaseOperation) -> Self:
        first = (earlier.key or earlier.node) if isinstance(earlier, AddNode) else self.key
        return super().with_keys_of(earlier).model_copy(update={"key": None if first == self.node else first})


class AddArc(ArcOperation):
    keeps_rules = True

    op: Literal["add_arc"]
    weight: Annotated[Number | None, Field(description="The parent's weight, where the child is a sum.")] = None
    copy_rows: Annotated[
        StrictBool, Field(description="Repeat the child's old rows for every outcome of the parent, and ask nobody.")
    ] = False

    def __str__(self) -> str:
        return f"Add {self.arc}{', starting from the old rows' if self.copy_rows else ''}"

    def apply(self, working_copy: WorkingCopy) -> None:
        parent, child = working_copy.network[self.parent], working_copy.network[self.child]
        if self.parent in child.parents:
            raise Error("That arc is already there.")
        grown = _with_parent(child, parent, self.weight)
        if self.copy_rows:
            working_copy.require_assessed([working_copy.with_table(self.child).name])
            working_copy.checked([grown])
            working_copy.put(with_copied_rows(child, parent))
        else:
            working_copy.change(
                [grown], {child.name: TableChange(Cause.NEW_PARENT, working_copy.operation, parent.key)}
            )

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        return [] if self.copy_rows else [ClaimedRows(working_copy.network[self.child].key)]


def _with_parent(child: Node, parent: Node, weight: float | None) -> Node:
    child = replace(child, reasons=tuple(pair for pair in child.reasons if pair[0] != parent.key))  # of an earlier arc
    if child.weights is None:
        if weight is not None:
            raise Error(f'"{child.name}" is not a weighted sum, so the arc cannot have a weight.')
        directions = tuple(pair for pair in child.directions if pair[0] != parent.key)  # of an arc that was removed
        return replace(child, parents=(*child.parents, parent.name), directions=directions)
    if weight is None or parent.kind is not Kind.UTILITY:
        raise Error(f'"{child.name}" is a weighted sum. Add an arc to it from a utility, with a weight.')
    return replace(child, parents=(*child.parents, parent.name), weights=(*child.weights, weight))
