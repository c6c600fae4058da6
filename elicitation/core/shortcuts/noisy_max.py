"""The noisy-MAX shortcut: each parent pushes the node to some grade on its own, and the highest grade wins.

The rows asked are the leak, with every parent off, and those with exactly one parent on. With F for the probability
of at most a grade, a parent's own effect is F(its row) / F(the leak's row). A table that was made from such
parameters keeps them when it gains a parent, so only the new parent's rows are asked.
"""

import re
from functools import partial

import numpy as np

from elicitation.core.open_tables import Cause, Indices, TableChange
from elicitation.core.questions.answers import SLACK
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Formula, Worksheet
from elicitation.core.shortcuts import conditions
from groundwork.errors import Error
from networks.core.network import Network
from networks.core.node import Array, Node
from networks.core.noisy_max import Distribution, NoisyMax

CHANCE = 1 / 4
_ABSENT = re.compile(
    r"(no|not|non|none|without|absent|absence|false|never|nil|zero|negative|nein|keine?|nee|geen|não|aucune?|ausente)"
    r"( .*)?|.* (absent|free)|0|n|f|neg|off|nothing|normal|healthy|ok"
)
"""The names of outcomes that say that there is none of something."""


def statement(terms: Terms) -> str:
    alone = f"{terms.parents} can each bring about {terms.table} alone."
    return f"{alone} They neither help nor hinder each other: the strongest decides."


def obstacle(sheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    if change.cause is Cause.NEW_PARENT and not sheet.table.is_new:
        if not isinstance(sheet.table.old.generator, NoisyMax) or _is_reordered(sheet):
            return "the old table was not made from noisy-MAX parameters"
        return conditions.needs_special_case(sheet, change, cases) or conditions.needs_formula(sheet)
    if change.cause is Cause.NEW_TABLE:
        return conditions.needs_probabilities(sheet) or ("some of its rows are set" if sheet.stated.any() else "")
    if change.cause is Cause.REASSESSED and not change.given and change.rows is None:
        return conditions.needs_formula(sheet)
    return "it is for a table that is new or wholly reassessed, or for a new parent of a noisy-MAX table"


def _is_reordered(sheet: Worksheet) -> bool:
    then = (sheet.table.old, *sheet.table.old_parents)
    return any(a.outcome_keys != b.outcome_keys for a, b in zip(then, (sheet.node, *sheet.parents), strict=False))


def parameters(sheet: Worksheet, change: TableChange) -> list[Parameter]:
    """The node's absent outcome, which is at one end, and each parent's outcome that is off."""
    if change.cause is Cause.NEW_PARENT:
        return []
    ends = np.isin(np.arange(sheet.node.width), [0, sheet.node.width - 1])
    has_absent = _means_absent(sheet.node, 0) or _means_absent(sheet.node, -1)
    absent = "Which means that there is no {node} at all?"
    off = "Which kind of {node} does nothing to bring it about?"
    return [
        Parameter(absent, sheet.node, ends, defaults_to_last=True, has_an_answer=has_absent),
        *(Parameter(off, parent, np.ones(parent.width, bool), defaults_to_last=True) for parent in sheet.parents),
    ]


def _means_absent(node: Node, outcome: int) -> bool:
    """Whether the outcome stands for zero, or has a name or a title such as "none", "not_seen" or "NoDamage"."""
    texts = (re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", of[outcome]) for of in (node.outcomes, node.outcome_labels))
    is_zero = bool(node.values) and node.values[outcome] == 0
    return is_zero or any(_ABSENT.fullmatch(text.strip().lower()) for text in texts)


def saves(sheet: Worksheet, change: TableChange) -> int:
    if change.cause is Cause.NEW_PARENT:
        return sheet.saved_by_asking(change, sheet.new_outcome_count(change))
    return sheet.saved_by_asking(change, 1 + sum(parent.width - 1 for parent in sheet.parents))


def apply(sheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    old = sheet.table.old.generator
    known = old if isinstance(old, NoisyMax) and change.cause is Cause.NEW_PARENT else None
    if known:
        constant = int(sheet.kept[sheet.along(sheet.axis(change))[0]].argmax())
        off, backwards = [*(order[-1] for order in known.strengths), constant], False
    else:
        off = [confirmed.outcomes[name] for name in sheet.node.parents]
        backwards = confirmed.outcomes[sheet.node.name] == 0
    leak = int(np.ravel_multi_index(off, sheet.node.table.shape[:-1])) if off else 0
    unknown = range(len(known.effects) if known else 0, len(off))
    alone = [sheet.moved(np.array(leak), axis, np.arange(sheet.parents[axis].width)) for axis in unknown]
    needs = np.unique(np.concatenate([[leak], *alone]))
    rows = np.setdiff1d(np.flatnonzero(sheet.asked), needs)
    sheet.derive(Formula(rows, needs, partial(_table, sheet, known, leak, alone, backwards, rows)))


def _table(
    sheet: Worksheet,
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
    effects = [tuple(_effect(sheet, graded, row, leak) for row in varied) for varied in alone]
    strengths = [tuple(np.lexsort((graded[varied, -1], varied == leak)).tolist()) for varied in alone]
    made = NoisyMax((*start.strengths, *strengths), (*start.effects, *effects), start.leak)
    derived = made.table().reshape(table.shape)[rows].clip(0)
    return (derived[:, ::-1], None) if backwards else (derived, made)


def _effect(sheet: Worksheet, graded: Array, row: int, leak: int) -> Distribution:
    if row == leak:
        return (*[0.0] * (graded.shape[1] - 1), 1.0)
    both, without = np.cumsum(graded[row, ::-1]), np.cumsum(graded[leak, ::-1])
    at_most = both / np.where(without > 0, without, 1)
    if (both > without + SLACK).any() or (np.diff(at_most) < -SLACK).any():
        raise Error(
            f"The answer for {sheet.name(row)} does not fit noisy-MAX, in which a cause can only push towards higher "
            f"grades than in the row {sheet.name(leak)}. Revise those rows, or withdraw the shortcut."
        )
    at_most = np.maximum.accumulate(at_most.clip(0, 1))
    return tuple(np.diff(at_most / at_most[-1], prepend=0.0)[::-1].tolist())
