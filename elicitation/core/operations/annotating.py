"""The operations that help people to read a network: colours, groups, references, and the reasons for arcs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from elicitation.core.operations.base import AS_WRITTEN, NODE, NODES, ArcOperation, BaseOperation, Claim
from elicitation.core.operations.editing import Title
from elicitation.core.working_copy import WorkingCopy
from groundwork import limits
from groundwork.shapes import Name, Text
from groundwork.wording import quoted
from networks.core.node import Colour

SomeNodes = Annotated[list[Name], Field(min_length=1, max_length=limits.NODES), NODES]


class SetColour(BaseOperation):
    op: Literal["set_colour"]
    nodes: SomeNodes
    colour: Colour = ""

    def __str__(self) -> str:
        return f"Colour {quoted(self.nodes)} {self.colour}" if self.colour else f"Give {quoted(self.nodes)} no colour"

    def apply(self, working_copy: WorkingCopy) -> None:
        working_copy.put(*(replace(working_copy.network[name], colour=self.colour) for name in self.nodes))


class SetGroup(BaseOperation):
    op: Literal["set_group"]
    nodes: SomeNodes
    group: Annotated[Title, AS_WRITTEN] = ""

    def __str__(self) -> str:
        return f"Put {quoted(self.nodes)} in " + (f'the group "{self.group}"' if self.group else "no group")

    def apply(self, working_copy: WorkingCopy) -> None:
        working_copy.put(*(replace(working_copy.network[name], group=self.group.strip()) for name in self.nodes))


class SetReferences(BaseOperation):
    """Replaces the node's references."""

    op: Literal["set_references"]
    node: Annotated[Name, NODE]
    references: Annotated[list[Text], Field(max_length=limits.NODES), AS_WRITTEN] = []

    def __str__(self) -> str:
        cited = "; ".join(f'"{reference}"' for reference in self.references) or "nothing"
        return f'For "{self.node}", cite {cited}'

    def apply(self, working_copy: WorkingCopy) -> None:
        working_copy.put(replace(working_copy.network[self.node], references=tuple(filter(str.strip, self.references))))


class SetReason(ArcOperation):
    op: Literal["set_reason"]
    reason: Annotated[Text, AS_WRITTEN] = ""

    def __str__(self) -> str:
        return f'Give {self.arc} the reason "{self.reason}"' if self.reason else f"Give {self.arc} no reason"

    def apply(self, working_copy: WorkingCopy) -> None:
        parent, child = self.ends(working_copy)
        reasons = dict(child.reasons) | {parent.key: self.reason.strip()}
        working_copy.put(replace(child, reasons=tuple(sorted(pair for pair in reasons.items() if pair[1]))))

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        return ()
