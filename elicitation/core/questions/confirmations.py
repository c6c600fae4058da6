"""Confirmations: an expert's word that a special case or a shortcut holds for one change to one table."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, StrictInt

from elicitation.core.open_tables import SPECIAL_CASES, Mask, TableChange
from elicitation.core.operations import Names
from elicitation.core.questions.confirmable import Confirmable
from elicitation.core.questions.lay_out_table import Confirmations
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Worksheet
from elicitation.core.shortcuts import SHORTCUTS
from elicitation.core.special_cases import PAPERS_CASES
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name, Shape, parse
from groundwork.wording import listed, quoted
from networks.core.node import Node

CONFIRMABLES: dict[str, Confirmable] = {**PAPERS_CASES, **SHORTCUTS}
CaseName = Literal[*CONFIRMABLES]  # type: ignore[valid-type]


class Confirmation(Shape):
    """The case holds for `table`, as regards the change to the node `about`."""

    table: Name
    about: Name
    case: CaseName
    operation: Annotated[StrictInt | None, Field(description="Which change, from 0, if `about` has several.")] = None
    outcome: Annotated[Name | None, Field(description="The outcome of `about` that the case names.")] = None
    parents: Annotated[Names | None, Field(description="For only_parents: those that matter.")] = None
    off: Annotated[dict[Name, Name], Field(description="For noisy_max: each parent's harmless outcome.")] = {}
    nearest: Annotated[
        Names | None, Field(description="For still_impossible: the old outcomes that are nearest to the new ones.")
    ] = None


def read_confirmations(data: object) -> tuple[Confirmation, ...]:
    items: list[Any] = parse(list[Any], data, "The confirmations")
    return tuple(parse(Confirmation, item, f"Confirmation {n}") for n, item in enumerate(items, 1))


def obstacle(case: str, worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    """Why a shortcut cannot be confirmed together with `cases`, or "" if it can."""
    if others := [other for other in cases if other in SHORTCUTS and other != case]:
        return f"a change takes one shortcut, and {quoted(others)} is confirmed"
    if reason := SHORTCUTS[case].obstacle(worksheet, change, cases):
        return reason
    has_options = all(p.allowed.any() for p in SHORTCUTS[case].parameters(worksheet, change) if p.node)
    return "" if has_options else "no old outcome is left"


def resolve(working_copy: WorkingCopy, confirmations: Sequence[Confirmation]) -> Confirmations:
    """Match each confirmation with the change that it is about. The special cases go first, as shortcuts need them."""
    found: dict[tuple[str, TableChange], ConfirmedCases] = {}
    worksheets: dict[str, Worksheet] = {}
    for n, said in sorted(enumerate(confirmations, 1), key=lambda item: item[1].case in SHORTCUTS):
        try:
            node = _node(working_copy, said.table)
            if node.key not in working_copy.open:
                changed = quoted(working_copy.network.by_key[key].name for key in working_copy.open) or "none"
                raise Error(f"The request leaves nothing to assess there. The tables to assess are {changed}.")
            if node.key not in worksheets:
                worksheets[node.key] = Worksheet(working_copy, node, working_copy.open[node.key])
            worksheet = worksheets[node.key]
            change = _change(worksheet, said)
            cases = found.setdefault((node.key, change), {})
            if said.case in SHORTCUTS and (reason := obstacle(said.case, worksheet, change, cases)):
                raise Error(f"The shortcut does not apply: {reason}.")
            confirmed = _confirmed(worksheet, change, said)
            if cases.setdefault(said.case, confirmed) != confirmed:
                raise Error("An earlier confirmation says otherwise. Keep one of them.")
        except Error as error:
            place = f'Confirmation {n} ({said.case} in the table of "{said.table}", about "{said.about}")'
            raise Error(f"{place}: {error}") from None
    return found


def _node(working_copy: WorkingCopy, name: str) -> Node:
    """A node may go by a name that it had earlier in the request."""
    if (
        name not in working_copy.network
        and (key := working_copy.former_nodes.get(name, "")) in working_copy.network.by_key
    ):
        return working_copy.network.by_key[key]
    return working_copy.network[name]


def _change(worksheet: Worksheet, said: Confirmation) -> TableChange:
    about = _node(worksheet.working_copy, said.about)
    matching = [
        change
        for change in worksheet.table.changes
        if change.about == about.key
        and said.operation in (None, change.operation)
        and said.case in (SPECIAL_CASES.get(change.cause), *SHORTCUTS)
    ]
    if len(matching) > 1:
        indices = listed((str(change.operation) for change in matching), "or")
        raise Error(f'It fits several changes. Say which, with "operation": {indices}.')
    if not matching:
        raise Error(f"It matches no change to that table. {_possible(worksheet, worksheet.table.changes)}")
    return matching[0]


def _possible(worksheet: Worksheet, changes: Iterable[TableChange]) -> str:
    possible = [
        f'{SPECIAL_CASES[change.cause]} about "{worksheet.about(change).name}" (operation index {change.operation})'
        for change in changes
        if change.cause in SPECIAL_CASES
    ]
    return f"What can be confirmed there is {listed(possible)}." if possible else "No special case applies there."


def _confirmed(worksheet: Worksheet, change: TableChange, said: Confirmation) -> Confirmed:
    """Read the confirmation's value for each parameter of its case, and refuse a value for anything else."""
    named = {_node(worksheet.working_copy, name).name: outcome for name, outcome in said.off.items()}
    if said.outcome is not None:
        named[worksheet.about(change).name] = said.outcome
    outcomes, nearest, takes_parents = {}, set(), False
    for _, node, allowed, many, defaults_to_last, _ in CONFIRMABLES[said.case].parameters(worksheet, change):
        if node is None:
            takes_parents = True
        elif many:
            if not said.nearest:
                raise Error(f'"nearest" should list the old outcomes of "{node.name}" that are nearest to the new.')
            nearest = {_outcome(worksheet.working_copy, node, allowed, name) for name in said.nearest}
        else:
            default = node.outcomes[np.flatnonzero(allowed)[-1]] if defaults_to_last else None
            outcomes[node.name] = _outcome(worksheet.working_copy, node, allowed, named.pop(node.name, default))
    if said.nearest is not None and not nearest:
        raise Error('"nearest" belongs with still_impossible about new outcomes, and no other case.')
    if named:
        raise Error(f"Here the case takes no outcome of {quoted(named)}. Leave it out.")
    if (said.parents is None) == takes_parents:
        raise Error('"parents" lists those that matter, and belongs with only_parents and no other case.')
    parents = {_node(worksheet.working_copy, name).name for name in said.parents or ()}
    if strangers := sorted(parents - set(worksheet.node.parents)):
        raise Error(f'{quoted(strangers)} is not a parent of "{worksheet.node.name}".')
    return Confirmed(outcomes, tuple(sorted(parents - {worksheet.about(change).name})), tuple(sorted(nearest)))


def _outcome(working_copy: WorkingCopy, node: Node, allowed: Mask, name: str | None) -> int:
    """The index of the named outcome, which may go by a name that it had earlier in the request."""
    indices = np.flatnonzero(allowed).tolist()
    earlier = [key for (of, key), old in working_copy.former.items() if of == node.key and old.name == name]
    meant = (
        [node.index(name)] if name in node.outcomes else np.flatnonzero(working_copy.successors(node, earlier)).tolist()
    )
    if not meant or meant[0] not in indices:
        choices = quoted((node.outcomes[i] for i in indices), "or")
        raise Error(
            f'The outcome of "{node.name}" should be {choices}, and is {quoted([name]) if name else "missing"}.'
        )
    return meant[0]
