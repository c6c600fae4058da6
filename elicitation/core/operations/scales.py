"""The operations that say what a node's outcomes mean: their order, their numbers, and which way a parent pushes."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool

from elicitation.core.operations.base import AS_WRITTEN, BY_OUTCOME, NODE, ArcOperation, BaseOperation
from elicitation.core.operations.translation import Translation
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name, Number
from networks.core.directions import OPPOSITE, has_scale, is_turned
from networks.core.formats.bayeskeep_json.node import Unit
from networks.core.node import Direction, Kind, Node
from networks.core.scales import numbers_for

Ends = Annotated[tuple[Number | None, Number | None], Field(description="Low and high. `null` is an open end.")]


class Numbered(BaseOperation):
    """An operation that may state a value or an interval for each of some outcomes."""

    values: Annotated[dict[Name, Number], AS_WRITTEN] = {}
    intervals: Annotated[dict[Name, Ends], AS_WRITTEN] = {}


class Scaled(Numbered):
    """An operation that states a node's whole scale."""

    ordered: Annotated[StrictBool, Field(description="Whether the outcomes are listed in the order of a scale.")] = (
        False
    )
    unit: Annotated[Unit, AS_WRITTEN] = ""

    def scaled(self, node: Node) -> Node:
        if node.kind is Kind.UTILITY and (self.ordered or self.values or self.intervals):
            raise Error(f'"{node.name}" is a utility, which has no outcomes. It can only have a unit.')
        return replace(
            node,
            ordered=self.ordered,
            unit=self.unit,
            values=numbers_for(node, node.outcomes, self.values, "value") if self.values else (),
            intervals=numbers_for(node, node.outcomes, self.intervals, "interval") if self.intervals else (),
        )


class SetScale(Scaled):
    """Replaces the node's scale. Whatever it leaves out is taken away."""

    keeps_rules = True

    op: Literal["set_scale"]
    node: Annotated[Name, NODE]
    values: Annotated[dict[Name, Number], BY_OUTCOME] = {}
    intervals: Annotated[dict[Name, Ends], BY_OUTCOME] = {}

    def __str__(self) -> str:
        if self.values or self.intervals:
            unit = self.unit and f", in {self.unit}"
            return f'Give the outcomes of "{self.node}" {"values" if self.values else "intervals"}{unit}'
        unit = self.unit and f", with the unit {self.unit}"
        return f'Mark "{self.node}" as {"ordered" if self.ordered else "not ordered"}{unit}'

    def apply(self, working_copy: WorkingCopy) -> None:
        node = self.scaled(working_copy.network[self.node])
        working_copy.checked([node])
        working_copy.put(node)


class SetDirection(ArcOperation):
    op: Literal["set_direction"]
    direction: Annotated[
        Direction | None,
        Field(description="`rising` if the parent's later outcomes favour the child's later ones. `null` states none."),
    ] = None

    def __str__(self) -> str:
        return f"State that {self.arc} is {self.direction}" if self.direction else f"State no direction for {self.arc}"

    def apply(self, working_copy: WorkingCopy) -> None:
        parent, child = self.ends(working_copy)
        working_copy.with_table(child.name)
        for node in (parent, child):
            if self.direction and not has_scale(node):
                raise Error(f'The outcomes of "{node.name}" have no order. First mark it as ordered.')
        others = [pair for pair in child.directions if pair[0] != parent.key]
        stated = [(parent.key, self.direction)] if self.direction else []
        working_copy.put(replace(child, directions=tuple(sorted(others + stated))))

    def translated(self, translation: Translation) -> Self:
        """A direction speaks of the outcomes' order, so it turns round if one of the two nodes has."""
        moved = super().translated(translation)
        pairs = ((self.parent, moved.parent), (self.child, moved.child))
        turns = sum(is_turned(translation.before[old], translation.target[new]) for old, new in pairs)
        return (
            moved.model_copy(update={"direction": OPPOSITE[self.direction]}) if self.direction and turns == 1 else moved
        )
