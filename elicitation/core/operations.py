"""The operations of a change request, as the JSON shapes that Python, pages and REST share.

Here an operation is checked for its form alone. Whether it can be done to a network is found by doing it: see
`perform`. Each one reads as a sentence with `str`.
"""

from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, Field, StrictBool

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.shapes import Name, Number, Shape, Text, parse
from groundwork.wording import counted, listed, quoted, row_name, suggestion
from networks.core.constraint_json import ConstraintShape
from networks.core.formats.node_json import NodeShape
from networks.core.node import Kind
from networks.core.validation import repeated


def _distinct(names: list[str]) -> list[str]:
    if twice := repeated(names):
        raise ValueError(f"it names {quoted(twice)} more than once")
    return names


Names = Annotated[list[Name], Field(max_length=limits.OUTCOMES), AfterValidator(_distinct)]
Title = Annotated[Text, Field(max_length=limits.NAME_LENGTH)]


class AddOutcomes(Shape):
    op: Literal["add_outcomes"]
    node: Name
    outcomes: Annotated[Names, Field(min_length=1)]

    def __str__(self) -> str:
        return f'Add the outcome{"s" * (len(self.outcomes) > 1)} {quoted(self.outcomes)} to "{self.node}"'


class SplitOutcome(Shape):
    op: Literal["split_outcome"]
    node: Name
    outcome: Name
    into: Annotated[Names, Field(min_length=2)]

    def __str__(self) -> str:
        return f'Split the outcome "{self.outcome}" of "{self.node}" into {quoted(self.into)}'


class Appearance(Shape):
    """What a person sees of a node. Whatever is left out stays as it is."""

    node: Name
    title: Title | None = None
    description: Text | None = None
    position: tuple[Number, Number] | None = None
    outcome_titles: dict[Name, Title] = {}


class AddNode(Appearance):
    op: Literal["add_node"]
    outcomes: Names = []
    parents: Names = []
    children: Names = []
    kind: Kind = Kind.CHANCE
    weights: list[Number] | None = None

    def __str__(self) -> str:
        details = {"outcomes": self.outcomes, "parents": self.parents, "children": self.children}
        told = "".join(f"; {what}: {quoted(names)}" for what, names in details.items() if names)
        return f'Add the {"node" if self.kind is Kind.CHANCE else self.kind} "{self.node}"{told}'


class EditNode(Appearance):
    op: Literal["edit_node"]

    def __str__(self) -> str:
        edited = self.model_dump(exclude_defaults=True, exclude={"op", "node"})
        return f'Edit the {listed(field.replace("_", " ") for field in edited) or "appearance"} of "{self.node}"'


class Arc(Shape):
    parent: Name
    child: Name

    def __str__(self) -> str:
        return f'the arc from "{self.parent}" to "{self.child}"'


class AddArc(Arc):
    op: Literal["add_arc"]
    weight: Annotated[Number | None, Field(description="The parent's weight, where the child is a sum.")] = None

    def __str__(self) -> str:
        return f"Add {super().__str__()}"


class RemoveArc(Arc):
    op: Literal["remove_arc"]

    def __str__(self) -> str:
        return f"Remove {super().__str__()}"


class ReverseArc(Arc):
    op: Literal["reverse_arc"]

    def __str__(self) -> str:
        return f"Reverse {super().__str__()}"


class RemoveNode(Shape):
    op: Literal["remove_node"]
    node: Name

    def __str__(self) -> str:
        return f'Remove the node "{self.node}"'


class MergeOutcomes(Shape):
    op: Literal["merge_outcomes"]
    node: Name
    outcomes: Annotated[Names, Field(min_length=2)]
    into: Name

    def __str__(self) -> str:
        return f'Merge the outcomes {quoted(self.outcomes)} of "{self.node}" into "{self.into}"'


class RemoveOutcome(Shape):
    op: Literal["remove_outcome"]
    node: Name
    outcome: Name

    def __str__(self) -> str:
        return f'Remove the outcome "{self.outcome}" of "{self.node}"'


class RenameNode(Shape):
    op: Literal["rename_node"]
    node: Name
    to: Name

    def __str__(self) -> str:
        return f'Rename "{self.node}" to "{self.to}"'


class RenameOutcome(Shape):
    op: Literal["rename_outcome"]
    node: Name
    outcome: Name
    to: Name

    def __str__(self) -> str:
        return f'Rename the outcome "{self.outcome}" of "{self.node}" to "{self.to}"'


class ReorderOutcomes(Shape):
    op: Literal["reorder_outcomes"]
    node: Name
    outcomes: Names

    def __str__(self) -> str:
        return f'Put the outcomes of "{self.node}" in the order {quoted(self.outcomes)}'


class Reassess(Shape):
    op: Literal["reassess"]
    node: Name
    given: dict[Name, Name] = {}
    only_fillers: Annotated[StrictBool, Field(description="Only the rows that are not assessed.")] = False

    def __str__(self) -> str:
        return f"{'Assess the missing rows of' if self.only_fillers else 'Reassess'} {row_name(self.node, self.given)}"


class AcceptFillers(Shape):
    op: Literal["accept_fillers"]
    node: Name | None = None

    def __str__(self) -> str:
        return (
            f"Accept the fillers in the rows {f'of {quoted([self.node])} ' if self.node else ''}that are not assessed"
        )


class RowShape(Shape):
    """Every parent's outcome, and a number for every outcome of the node (or the one utility)."""

    given: dict[Name, Name] = {}
    numbers: list[Number]


class SetRows(Shape):
    op: Literal["set_rows"]
    node: Name
    rows: Annotated[list[RowShape], Field(min_length=1)]
    origin: Literal["imported", "assessed", "derived"] = "assessed"

    def __str__(self) -> str:
        return f'Set {counted(len(self.rows), "row")} of "{self.node}"'


class ReplaceNodes(Shape):
    """Each node takes the place of the one with its key, or is new."""

    op: Literal["replace_nodes"]
    nodes: list[NodeShape] = []
    remove: Annotated[list[Name], AfterValidator(_distinct)] = []

    def __str__(self) -> str:
        steps = [
            self.nodes and f"replace the node{'s' * (len(self.nodes) > 1)} {quoted(n.name for n in self.nodes)} whole",
            self.remove and f"remove {quoted(self.remove)}",
        ]
        sentence = "; ".join(step for step in steps if isinstance(step, str)) or "change nothing"
        return sentence[0].upper() + sentence[1:]


class Integrate(Shape):
    """The method, if given, holds for all the network's constraints."""

    op: Literal["integrate"]
    constraints: list[ConstraintShape] = []
    method: Name | None = None

    def __str__(self) -> str:
        names = quoted(constraint.name for constraint in self.constraints)
        what = f"Integrate {names}" if names else "Fit the constraints again"
        return f"{what} by the method {self.method}" if self.method else what


class RetireConstraint(Shape):
    op: Literal["retire_constraint"]
    name: Name

    def __str__(self) -> str:
        return f'Retire the constraint "{self.name}"'


AnyOperation = (
    AddOutcomes
    | SplitOutcome
    | AddNode
    | AddArc
    | RemoveArc
    | ReverseArc
    | RemoveNode
    | MergeOutcomes
    | RemoveOutcome
    | RenameNode
    | RenameOutcome
    | ReorderOutcomes
    | EditNode
    | Reassess
    | AcceptFillers
    | SetRows
    | ReplaceNodes
    | Integrate
    | RetireConstraint
)
Operation = Annotated[AnyOperation, Field(discriminator="op")]

SHAPES: dict[str, type[Shape]] = {
    get_args(shape.model_fields["op"].annotation)[0]: shape for shape in get_args(AnyOperation)
}


def read_operations(data: object) -> tuple[Operation, ...]:
    """A list of operations, as JSON or already read."""
    items: list[Any] = parse(list[Any], data, "The operations")
    if len(items) > limits.OPERATIONS:
        raise TooLarge(f"There are {len(items):,} operations, and the limit is {limits.OPERATIONS:,}.")
    return tuple(_operation(item, f"Operation {n}") for n, item in enumerate(items, 1))


def _operation(item: object, what: str) -> Operation:
    if isinstance(item, AnyOperation):
        return item
    op = item.get("op") if isinstance(item, dict) else None
    if not isinstance(op, str) or op not in SHAPES:
        known = listed(SHAPES, "or", len(SHAPES))
        raise Error(f'{what} should be an object whose "op" is {known}.{suggestion(str(op), SHAPES)}')
    return parse(SHAPES[op], item, f"{what} ({op})")
