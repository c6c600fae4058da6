"""Doing a request's operations, in order. Integration comes last, whatever its place in the list."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from elicitation.core import coarsening, editing, growing, replacing, reversal
from elicitation.core.draft import Draft
from elicitation.core.operations import Integrate, Operation, RetireConstraint
from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.wording import quoted
from integration.core.fit import joined
from integration.core.methods import method_named
from networks.core.constraint_json import check_constrainable, read_constraints
from networks.core.network import Network

STEPS: dict[str, Callable[[Draft, Any], None]] = {
    step.__name__: step
    for step in (
        growing.add_outcomes,
        growing.split_outcome,
        growing.add_node,
        growing.add_arc,
        growing.reassess,
        reversal.reverse_arc,
        reversal.remove_node,
        coarsening.remove_arc,
        coarsening.merge_outcomes,
        coarsening.remove_outcome,
        editing.rename_node,
        editing.rename_outcome,
        editing.reorder_outcomes,
        editing.edit_node,
        editing.accept_fillers,
        editing.set_rows,
        replacing.replace_nodes,
    )
}


def perform(base: Network, operations: Sequence[Operation]) -> Draft:
    draft = Draft(base)
    for index, op in sorted(enumerate(operations), key=lambda item: item[1].op not in STEPS):
        draft.operation = index
        with _naming(index, op):
            if isinstance(op, Integrate):
                _integrate(draft, op)
            elif isinstance(op, RetireConstraint):
                _retire(draft, op)
            else:
                STEPS[op.op](draft, op)
    _check_constraints(draft)
    return draft


@contextmanager
def _naming(index: int, op: Operation) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise type(error)(f"Operation {index + 1} cannot be done ({op}). {error}") from None


def _integrate(draft: Draft, op: Integrate) -> None:
    constraints = read_constraints(draft.network, op.constraints)
    for restated in draft.broken.keys() & {constraint.name for constraint in constraints}:
        del draft.constraints[restated], draft.broken[restated]
    draft.constraints = {found.name: found for found in joined(list(draft.constraints.values()), constraints)}
    if op.method:
        draft.method = method_named(op.method).name


def _retire(draft: Draft, op: RetireConstraint) -> None:
    if op.name not in draft.constraints:
        raise Error(f"There is no such constraint. The network has {quoted(draft.constraints) or 'none'}.")
    del draft.constraints[op.name]
    draft.broken.pop(op.name, None)


def _check_constraints(draft: Draft) -> None:
    if (count := len(draft.constraints)) > limits.CONSTRAINTS:
        raise TooLarge(f"The network would have {count} constraints, and the limit is {limits.CONSTRAINTS}.")
    for name, constraint in draft.constraints.items():
        try:
            if name in draft.broken:
                raise Error(f"{draft.broken[name]}.")
            check_constrainable(draft.network, constraint.axes)
        except Error as error:
            advice = "In this request, restate or retire it."
            raise Error(f'The constraint "{name}" cannot be carried over: {error} {advice}') from None
