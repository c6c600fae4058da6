"""The noisy-MAX shortcut: each parent pushes the node to some grade on its own, and the highest grade wins.

The rows asked are the leak, with every parent off, and those with exactly one parent on. With F for the probability
of at most a grade, a parent's own effect is F(its row) / F(the leak's row). A table that was made from such
parameters keeps them when it gains a parent, so only the new parent's rows are asked.
"""

from functools import partial

import numpy as np

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.questions.answers import SLACK
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Formula, Worksheet
from elicitation.core.shortcuts import conditions
from groundwork.errors import Error
from networks.core.absence import means_absent
from networks.core.network import Network
from networks.core.node import Array, Indices
from networks.core.noisy_max import Distribution, NoisyMax

CHANCE = 1 / 4


def statement(terms: Terms) -> str:
    alone = f"{terms.parents} can each bring about {terms.table} alone."
    return f"{alone} They neither help nor hinder each other: the strongest decides."


def obstacle(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    if change.cause is Cause.NEW_PARENT and not worksheet.table.is_new:
        if not isinstance(worksheet.table.old.generator, NoisyMax) or _is_reordered(worksheet):
            return "the old table was not made from noisy-MAX parameters"
        return conditions.needs_special_case(worksheet, change, cases) or conditions.needs_formula(worksheet)
    if change.cause is Cause.NEW_TABLE:
        return conditions.needs_probabilities(worksheet) or (
            "some of its rows are set" if worksheet.stated.any() else ""
        )
    if change.cause is Cause.REASSESSED and not change.given and change.rows is None:
        return conditions.needs_formula(worksheet)
    return "it is for a table that is new or wholly reassessed, or for a new parent of a noisy-MAX table"


def _is_reordered(worksheet: Worksheet) -> bool:
    then = (worksheet.table.old, *worksheet.table.old_parents)
    return any(
        a.outcome_keys != b.outcome_keys for a, b in zip(then, (worksheet.node, *worksheet.parents), strict=False)
    )


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    """The node's absent outcome, which is at one end, and each parent's outcome that is off."""
    if change.cause is Cause.NEW_PARENT:
        return []
    ends = np.isin(np.arange(worksheet.node.width), [0, worksheet.node.width - 1])
    has_absent = means_absent(worksheet.node, 0) or means_absent(worksheet.node, -1)
    absent = "Which means that there is no {node} at all?"
    off = "Which kind of {node} does nothing to bring it about?"
    return [
        Parameter(absent, worksheet.node, ends, defaults_to_last=True, has_an_answer=has_absent),
        *(Parameter(off, parent, np.ones(parent.width, bool), defaults_to_last=True) for parent in worksheet.parents),
    ]


def saves(worksheet: Worksheet, change: TableChange) -> int:
    if change.cause is Cause.NEW_PARENT:
        return worksheet.saved_by_asking(change, worksheet.new_outcome_count(change))
    return worksheet.saved_by_asking(change, 1 + sum(parent.width - 1 for parent in worksheet.parents))


def apply(worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    old = worksheet.table.old.generator
    known = old if isinstance(old, NoisyMax) and change.cause is Cause.NEW_PARENT else None
    if known:
        constant = int(worksheet.kept[worksheet.along(worksheet.axis(change))[0]].argmax())
        off, backwards = [*(order[-1] for order in known.strengths), constant], False
    else:
        off = [confirmed.outcomes[name] for name in worksheet.node.parents]
        backwards = confirmed.outcomes[worksheet.node.name] == 0
    leak = int(np.ravel_multi_index(off, worksheet.node.table.shape[:-1])) if off else 0
    unknown = range(len(known.effects) if known else 0, len(off))
    alone = [worksheet.moved(np.array(leak), axis, np.arange(worksheet.parents[axis].width)) for axis in unknown]
    needs = np.unique(np.concatenate([[leak], *alone]))
    rows = np.setdiff1d(np.flatnonzero(worksheet.asked), needs)
    worksheet.derive(Formula(rows, needs, partial(_table, worksheet, known, leak, alone, backwards, rows)))


def _table(
    worksheet: Worksheet,
    known: NoisyMax | None,
    leak: int,
    alone: list[Indices],
    backwards: bool,
    rows: Indices,
    table: Array,
    network: Network,
) -> tuple[Array, NoisyMax | None]:
    """`alone` has the rows in which one parent varies. `backwards` means that the absent outcome comes first."""
    graded = table[:, ::-1] if backwards else table
    start = known or NoisyMax((), (), tuple(graded[leak].tolist()))
    effects = [tuple(_effect(worksheet, graded, row, leak) for row in varied) for varied in alone]
    strengths = [tuple(np.lexsort((graded[varied, -1], varied == leak)).tolist()) for varied in alone]
    made = NoisyMax((*start.strengths, *strengths), (*start.effects, *effects), start.leak)
    derived = made.table().reshape(table.shape)[rows].clip(0)
    return (derived[:, ::-1], None) if backwards else (derived, made)


def _effect(worksheet: Worksheet, graded: Array, row: int, leak: int) -> Distribution:
    if row == leak:
        return (*[0.0] * (graded.shape[1] - 1), 1.0)
    both, without = np.cumsum(graded[row, ::-1]), np.cumsum(graded[leak, ::-1])
    at_most = both / np.where(without > 0, without, 1)
    if (both > without + SLACK).any() or (np.diff(at_most) < -SLACK).any():
        raise Error(
            f"The answer for {worksheet.name(row)} does not fit noisy-MAX, in which a cause can only push towards "
            f"higher grades than in the row {worksheet.name(leak)}. Revise those rows, or withdraw the shortcut."
        )
    at_most = np.maximum.accumulate(at_most.clip(0, 1))
    return tuple(np.diff(at_most / at_most[-1], prepend=0.0)[::-1].tolist())
