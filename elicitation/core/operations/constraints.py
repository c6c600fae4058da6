"""The operations that state and retire constraints. They come after all the others, and the fit comes after them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from elicitation.core.operations.base import AS_WRITTEN, BaseOperation, Claim, ClaimedConstraint, Reference
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name
from groundwork.wording import quoted
from integration.core.fit import with_restated
from integration.core.methods import method_named
from networks.core.constraint_json import ConstraintShape, read_constraints

CONSTRAINTS = Reference(lambda to, op, shapes: list(map(to.constraint, shapes)))


class Integrate(BaseOperation):
    """Add constraints, each restating any of the same name. The method, if given, holds for all the constraints."""

    comes_last = True

    op: Literal["integrate"]
    constraints: Annotated[list[ConstraintShape], CONSTRAINTS] = []
    method: Annotated[Name | None, AS_WRITTEN] = None

    def __str__(self) -> str:
        names = quoted(constraint.name for constraint in self.constraints)
        if names:
            return f"Integrate {names}" + (f"; method: {self.method}" if self.method else "")
        return "Fit the constraints again" + (f" by the method {self.method}" if self.method else "")

    def apply(self, working_copy: WorkingCopy) -> None:
        stated = read_constraints(working_copy.network, self.constraints)
        working_copy.constraints = {
            found.name: found for found in with_restated(list(working_copy.constraints.values()), stated)
        }
        for constraint in stated:
            working_copy.broken.pop(constraint.name, None)
        if self.method:
            working_copy.method = method_named(self.method).name

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        return [ClaimedConstraint(constraint.name) for constraint in self.constraints]


class RetireConstraint(BaseOperation):
    comes_last = True

    op: Literal["retire_constraint"]
    name: Annotated[Name, AS_WRITTEN]

    def __str__(self) -> str:
        return f'Retire the constraint "{self.name}"'

    def apply(self, working_copy: WorkingCopy) -> None:
        if self.name not in working_copy.constraints:
            raise Error(f"There is no such constraint. The network has {quoted(working_copy.constraints) or 'none'}.")
        del working_copy.constraints[self.name]
        working_copy.broken.pop(self.name, None)

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        return [ClaimedConstraint(self.name)]
