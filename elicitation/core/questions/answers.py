"""Finding questions by id, and checking answers. Every answer from outside passes through `Questionnaire.read`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from sys import float_info
from typing import Any, NoReturn

import numpy as np
from propcache import cached_property

from elicitation.core.questions.blocks import Block, Form, Question
from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.wording import counted, quoted
from networks.core.node import Array, Indices

Answers = Mapping[str, Sequence[float]]
Numbers = dict[Block, Array]
"""For each block an array (questions, numbers), with NaN for a question that has no answer."""

SLACK = 1e-9
"""An answer whose sum is at most this far past one counts as summing to one."""
ROUNDOFF = 1e-14
"""The rounding error of a sum of floats."""


class Questionnaire:
    """All of a plan's questions, which can be found by id or by their number across the blocks."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.blocks = list(blocks)
        self.starts = np.cumsum([0, *map(len, self.blocks)])

    def __len__(self) -> int:
        return int(self.starts[-1])

    def check_size(self) -> None:
        if len(self) > limits.QUESTIONS:
            largest = max(self.blocks, key=len).node.name
            raise TooLarge(
                f'The request would ask {len(self):,} questions, most of them about "{largest}", and the limit is '
                f"{limits.QUESTIONS:,}. Confirm special cases or shortcuts, or remove arcs first."
            )

    @cached_property
    def places(self) -> dict[str, tuple[Block, int]]:
        self.check_size()
        return {id: (block, slot) for block in self.blocks for slot, id in enumerate(block.ids)}

    def place(self, id: object) -> tuple[Block, int]:
        if not isinstance(id, str) or id not in self.places:
            raise Error(f"No question has the id {id!r:.40}. The operations or confirmations may have changed.")
        return self.places[id]

    def question(self, id: str) -> Question:
        block, slot = self.place(id)
        return block.questions([slot])[0]

    def questions(self, numbers: Indices) -> list[Question]:
        found: dict[int, Question] = {}
        for block, start in zip(self.blocks, self.starts, strict=False):
            mine = numbers[(numbers >= start) & (numbers < start + len(block))]
            found.update(zip(mine.tolist(), block.questions((mine - start).tolist()), strict=True))
        return [found[number] for number in numbers.tolist()]

    def missing(self, numbers: Numbers) -> Indices:
        return np.flatnonzero(np.concatenate([[], *(np.isnan(numbers[block][:, 0]) for block in self.blocks)]))

    def require_all(self, numbers: Numbers) -> None:
        if count := len(missing := self.missing(numbers)):
            rows = "; ".join(map(str, self.questions(missing[:5])))
            more = f"; and {count - 5:,} more" if count > 5 else ""
            raise Error(f"No answer was given to {counted(count, 'question')}: {rows}{more}.")

    def read(self, answers: Answers) -> Numbers:
        if not isinstance(answers, Mapping):
            raise Error("The answers should map each question's id to a list of numbers.")
        self.check_size()
        stated: dict[Block, dict[int, Any]] = defaultdict(dict)
        for id, answer in answers.items():
            block, slot = self.place(id)
            stated[block][slot] = answer
        numbers = {block: block.unanswered() for block in self.blocks}
        for block, by_slot in stated.items():
            numbers[block][list(by_slot)] = _read_block(block, list(by_slot), list(by_slot.values()))
        return numbers


def _read_block(block: Block, slots: Sequence[int], answers: Sequence[Any]) -> Array:
    return _checked(answers, lambda index: block.questions([slots[index]])[0])


def check_answer(question: Question, numbers: object) -> list[float]:
    """Check one answer, and return its numbers as they will be used."""
    return _checked([numbers], lambda _: question)[0].tolist()


def _checked(answers: Sequence[Any], question: Callable[[int], Question]) -> Array:
    """Check answers to questions of one form, and return them as an array. `question` finds each one's question."""

    def refuse(index: int | np.integer, fault: str) -> NoReturn:
        raise Error(f"The answer for {question(int(index))} {fault}.")

    first = question(0)
    size = len(first.outcomes)
    for index, answer in enumerate(answers):
        if not isinstance(answer, list | tuple) and not (isinstance(answer, np.ndarray) and answer.ndim == 1):
            refuse(index, "should be a list of numbers")
        if len(answer) != size:
            refuse(index, f"has {counted(len(answer), 'number')}, and needs {size}, for {quoted(first.outcomes)}")
        if not set(map(type, answer)) <= {float}:
            for number in answer:
                if isinstance(number, bool) or not isinstance(number, Real):
                    refuse(index, f"holds {number!r:.40}, which is not a number")
                if isinstance(number, int) and abs(number) > float_info.max:
                    refuse(index, "holds a number that is not finite")

    numbers = np.array(answers, dtype=float)
    if not (finite := np.isfinite(numbers).all(axis=1)).all():
        refuse(finite.argmin(), "holds a number that is not finite")
    if first.form == Form.UTILITY:
        return numbers
    if (negative := (numbers < 0).any(axis=1)).any():
        refuse(negative.argmax(), "holds a negative probability")
    with np.errstate(over="ignore"):
        totals = numbers.sum(axis=1)
    if (past := totals > 1 + SLACK).any():
        refuse(past.argmax(), f"sums to {totals[past][0]:.10g}, and cannot be more than 1")
    # Only a sum past rounding is scaled, so that 0.1, 0.2 and 0.7 are stored as they were given.
    return numbers / np.where(totals > 1 + ROUNDOFF, totals, 1)[:, None]


def rest_of(numbers: Array) -> Array:
    """What each answer leaves to its remainder. Numbers that were meant to sum to one leave exactly nothing."""
    rest = 1 - numbers.sum(axis=-1)
    return np.where(rest > ROUNDOFF, rest, 0.0)
