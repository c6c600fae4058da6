"""Carrying answers from one plan to another, after a changed confirmation, an edited request or a rebase.

An answer goes along wherever it settles a question of the new plan: the same question, perhaps with its outcomes in
another order, or a smaller question about a row that was answered whole. It never goes to a question whose numbers
would be read differently, such as one whose last outcome is another.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from elicitation.core.plan import Plan
from elicitation.core.questions.answers import Answers, rest_of
from elicitation.core.questions.blocks import Block, Form
from networks.core.node import Array, Indices, Node


class Carried(NamedTuple):
    source: str
    """The id of the question that was answered."""
    numbers: list[float]


def carry(before: Plan, answers: Answers, after: Plan) -> dict[str, Carried]:
    """Convert answers to the plan `before` into answers to `after`, keyed by the ids of the questions in `after`.

    Answers to questions that `before` does not ask are left behind.
    """
    places = before.questionnaire.places
    numbers = before.questionnaire.read({id: answer for id, answer in answers.items() if id in places})
    answered: dict[Hashable, list[tuple[Block, int]]] = defaultdict(list)
    for old, given in numbers.items():
        slots = np.flatnonzero(~np.isnan(given[:, 0])).tolist()
        for row, slot in zip(_rows(before, old, slots), slots, strict=True):
            answered[row].append((old, slot))
    carried = {}
    for new in after.questionnaire.blocks:
        converted: dict[Block, Array | None] = {}
        for id, row in zip(new.ids, _rows(after, new, list(range(len(new)))), strict=True):
            for old, slot in answered.get(row, ()):
                if old not in converted:
                    converted[old] = _converted(before, old, numbers[old], after, new)
                if (found := converted[old]) is not None and not np.isnan(found[slot, 0]):
                    carried[id] = Carried(old.ids[slot], found[slot].tolist())
    return carried


def same_parts(before: Plan, old: Block, after: Plan, new: Block) -> list[int | None]:
    """For each part of an answer that is carried to the block `new`, which part it was in `old`, if the same number.

    The parts of an answer are its numbers and then their remainder.
    """
    then = _parts(before, old)
    return [then.index(part) if part in then else None for part in _parts(after, new)]


def _parts(plan: Plan, block: Block) -> list[Hashable]:
    """What the parts of the block's answers are across plans."""
    if block.form is Form.UTILITY:
        return [None]
    outcomes = _outcomes(plan, block.node)
    parts: list[Hashable] = [(outcomes[i], block.form is Form.SHARES) for i in _settled(block)]
    return [*parts, frozenset(parts)] if block.form is Form.NEW_OUTCOMES else parts


def asks_the_same(before: Plan, after: Plan) -> bool:
    """Whether `after` asks every question of `before`, under the same id, and would read its answer in the same way."""
    then, now = before.questionnaire.places, after.questionnaire.places
    if any(id not in now or now[id][0].form is not block.form for id, (block, _) in then.items()):
        return False
    distinct = {block: [n / (block.size + 1) ** 2 for n in range(1, block.size + 1)] for block, _ in then.values()}
    answers = {id: distinct[block] for id, (block, _) in then.items()}
    carried = carry(before, answers, after)
    return all(carried.get(id) == (id, numbers) for id, numbers in answers.items())


def _meaning(plan: Plan, node: Node, outcome: str = "") -> Hashable:
    """What a node or an outcome is across plans. What a request makes may get another key on another base."""
    born = plan.working_copy.born
    return born.get((node.key, ""), node.key), born.get((node.key, outcome), outcome)


def _outcomes(plan: Plan, node: Node) -> list[Hashable]:
    return [_meaning(plan, node, key) for key in node.outcome_keys]


def _rows(plan: Plan, block: Block, slots: list[int]) -> Iterator[Hashable]:
    """What the rows of these questions are across plans."""
    table = _meaning(plan, block.node)
    outcomes = [_outcomes(plan, block.parents[axis]) for axis in block.axes]
    return ((table, frozenset(map(list.__getitem__, outcomes, given))) for given in block.given(slots))


def _converted(before: Plan, old: Block, numbers: Array, after: Plan, new: Block) -> Array | None:
    """The answers to the old block as answers to the new one, with NaN where they settle nothing."""
    if Form.UTILITY in (old.form, new.form):
        return numbers if old.form is new.form else None
    then, now = _outcomes(before, old.node), _outcomes(after, new.node)
    stated, wanted = [then[i] for i in _settled(old)], [now[i] for i in _settled(new)]
    if old.form is Form.ROW:
        fits = set(then) == set(now)
    else:
        fits = old.form is new.form and (old.form is Form.NEW_OUTCOMES or len(stated) == len(wanted))
    if not fits or not set(wanted) <= set(stated):
        return None
    full = np.column_stack([numbers, np.where(np.isnan(numbers[:, 0]), np.nan, rest_of(numbers))])
    found = full[:, [stated.index(outcome) for outcome in wanted]]
    if old.form is Form.ROW and new.form is Form.SHARES:
        totals = found.sum(axis=1, keepdims=True)
        found /= np.where(totals > 0, totals, np.nan)
    elif new.form is Form.ROW:
        found[rest_of(found) > 0] = np.nan  # the answer gave something to an outcome that is now ruled out
    return found[:, : new.size]


def _settled(block: Block) -> Indices:
    """The outcomes to each of which an answer gives a number."""
    return block.columns if block.form is Form.NEW_OUTCOMES else block.outcomes
