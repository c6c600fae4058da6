"""The base class of every operation, and the markers that say which of its fields name nodes and outcomes."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import AfterValidator, Field

from elicitation.core.operations.translation import Translation
from elicitation.core.working_copy import WorkingCopy
from groundwork import limits
from groundwork.errors import Error
from groundwork.shapes import Json, Name, Shape
from groundwork.wording import quoted
from networks.core.node import Node, fresh_keys
from networks.core.validation import repeated


@dataclass(frozen=True)
class Reference:
    """Marks a field with what its text refers to, and so with how to say it for another network.

    Every field that holds text needs one. `translate` takes the translation, the operation and the field's value.
    """

    translate: Callable[[Translation, Any, Any], Any]


NODE = Reference(lambda to, op, name: to.node(name))
NODES = Reference(lambda to, op, names: list(map(to.node, names)))
OUTCOME = Reference(lambda to, op, name: to.outcome(op.node, name))
"""An outcome of the node that the operation's field `node` names."""
OUTCOMES = Reference(lambda to, op, names: [to.outcome(op.node, name) for name in names])
BY_OUTCOME = Reference(lambda to, op, values: {to.outcome(op.node, name): value for name, value in values.items()})
ROW = Reference(lambda to, op, given: to.given(given))
"""Some nodes, each with one of its outcomes."""
AS_WRITTEN = Reference(lambda to, op, text: text)
"""Text that refers to no node or outcome of the network, such as a title or a new name."""


def distinct(names: list[str]) -> list[str]:
    if twice := repeated(names):
        raise ValueError(f"it names {quoted(twice)} more than once")
    return names


Names = Annotated[list[Name], Field(max_length=limits.OUTCOMES), AfterValidator(distinct)]


class ClaimedRows(NamedTuple):
    """The rows of a node's table in which some parents have the `given` outcomes, all by their keys."""

    node: str
    given: Mapping[str, str] = {}


class ClaimedConstraint(NamedTuple):
    name: str


Claim = ClaimedRows | ClaimedConstraint


class BaseOperation(Shape):
    comes_last: ClassVar[bool] = False
    """Whether it is done after all the others, whatever its place in the list, and so uses their new names."""
    keeps_rules: ClassVar[bool] = False
    """Whether it only changes outcomes, their numbers or adds parents, so that the rules that it touches follow it."""

    @abstractmethod
    def __str__(self) -> str:
        """The operation as a sentence in the imperative, without a full stop."""

    @abstractmethod
    def apply(self, working_copy: WorkingCopy) -> None:
        """Do the operation to the working copy, or raise `Error` with the reason why it cannot be done."""

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        """What it will replace that does not show in the working copy, such as rows that an expert will give again.

        A rebase finds overlaps from these, and from whatever `apply` changes. It is called just before `apply`.
        """
        return ()

    def translated(self, translation: Translation) -> Self:
        """The same operation, in the names of another network."""
        return self.model_copy(
            update={
                name: mark.translate(translation, self, value)
                for name, field in type(self).model_fields.items()
                for mark in field.metadata
                if isinstance(mark, Reference) and (value := getattr(self, name))
            }
        )

    def with_keys_of(self, earlier: "BaseOperation") -> Self:
        """The operation as a correction of `earlier`: what it makes keeps its key, even under another name."""
        return self

    def as_json(self) -> Json:
        return self.model_dump(mode="json", exclude_defaults=True)


class OutcomeMaker(BaseOperation):
    """An operation that makes outcomes, whose keys follow from the names that they were first given."""

    outcome_keys: Annotated[
        dict[Name, Name],
        Field(description="The first name of each corrected outcome."),
        AS_WRITTEN,
    ] = {}

    @property
    @abstractmethod
    def new_names(self) -> list[str]:
        """The names of the outcomes that it makes."""

    @property
    def first_names(self) -> list[str]:
        if strangers := [name for name in self.outcome_keys if name not in self.new_names]:
            raise Error(f'"outcome_keys" names {quoted(strangers)}, which is not among the new outcomes.')
        return [self.outcome_keys.get(name, name) for name in self.new_names]

    def with_keys_of(self, earlier: BaseOperation) -> Self:
        """If as many names have come as have gone, each that came is the correction of one that went, in order."""
        if not isinstance(earlier, type(self)):
            return self
        first = dict(zip(earlier.new_names, earlier.first_names, strict=True))
        gone = [first[name] for name in first if name not in self.new_names]
        came = [name for name in self.new_names if name not in first]
        first |= zip(came, gone if len(gone) == len(came) else fresh_keys(came, first.values()), strict=True)
        return self.model_copy(update={"outcome_keys": {n: first[n] for n in self.new_names if first[n] != n}})


class ArcOperation(BaseOperation):
    parent: Annotated[Name, NODE]
    child: Annotated[Name, NODE]

    @property
    def arc(self) -> str:
        return f'the arc from "{self.parent}" to "{self.child}"'

    def ends(self, working_copy: WorkingCopy) -> tuple[Node, Node]:
        """The parent and the child of an arc that must be there."""
        parent, child = working_copy.network[self.parent], working_copy.network[self.child]
        if parent.name not in child.parents:
            known = f"are {quoted(child.parents)}" if child.parents else "are none"
            raise Error(f'There is no such arc: the parents of "{child.name}" {known}.')
        return parent, child
