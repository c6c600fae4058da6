"""One table's estimated error and next questions, from those of its blocks."""

from dataclasses import dataclass
from math import inf

import numpy as np
from propcache import cached_property

from elicitation.core.open_tables import Mask
from elicitation.core.questions.blocks import Form, Question
from elicitation.core.questions.estimating.error import estimated_error, likely_answers, most_informative
from elicitation.core.questions.estimating.mixture import Forecast, forecast
from elicitation.core.questions.estimating.read_grids import BlockGrid
from networks.core.node import Array

ABSENT = 1e-4
LONGEST_SEARCH = 30


class BlockEstimate:
    """A block that has open questions.

    `weights` is (weightings, questions). `needed` marks the questions that a shortcut derives other rows from. Those
    are always asked, since the shortcut could magnify their error.
    """

    def __init__(self, read: BlockGrid, found: Forecast | None, weights: Array, needed: Mask) -> None:
        self.block, self.grid, self.found = read.block, read.grid, found
        self.all_weights, self.weights, self.needed = weights, weights[:, self.grid.open], needed[self.grid.open]
        self.worst_case = self.weights.sum(axis=1)
        """For each weighting, the error if every open row were as wrong as can be."""
        errors = [
            estimated_error(self.grid, found, each) if found and not self._is_searching else inf
            for each in self.weights
        ]
        self.can_tell = inf not in errors
        self.errors = np.minimum(errors, self.worst_case)

    @property
    def _is_searching(self) -> bool:
        """Whether every answer so far rules the new outcomes out. They were added because they occur somewhere."""
        is_absent = not self.grid.values[:, :-1].max(initial=0) > ABSENT
        return self.block.form is Form.NEW_OUTCOMES and is_absent and self.grid.answered < LONGEST_SEARCH

    def ranked(self, weighting: int, count: int) -> list[Question]:
        weights = self.weights[weighting] + 1e6 * self.needed
        return self.block.questions(most_informative(self.grid, self.found or forecast(self.grid), weights, count))

    def likely_questions(self, tolerance: float) -> int:
        likely = max(likely_answers(each, self.grid.has_references, tolerance) for each in self.all_weights)
        left = max(likely - self.grid.answered, 1 + self.grid.answered // 5, int(self.needed.sum()))
        return min(left, len(self.needed)) if tolerance else len(self.needed)


@dataclass(frozen=True)
class TableEstimate:
    """A table that has open questions."""

    blocks: list[BlockEstimate]
    is_begun: bool
    """Whether any of its questions has an answer."""

    @cached_property
    def errors(self) -> Array:
        """For each weighting. A block with too few answers to tell counts at its worst."""
        return np.asarray(sum(block.errors for block in self.blocks))

    @cached_property
    def error(self) -> float:
        """The greatest of `errors`, or infinity until the answers can tell."""
        is_blind = not any(block.can_tell for block in self.blocks) and self.errors.max() > 0.5
        return inf if is_blind or not self.is_begun or self._lacks_needed else float(self.errors.max())

    @property
    def finite_error(self) -> float:
        """The error, or the worst that it can be if the answers cannot tell yet."""
        return 1.0 if self._lacks_needed else min(1.0, float(self.errors.max()))

    @property
    def row_error(self) -> float:
        """The error of the open rows alone. If they have no weight, nothing has measured it, and it is at its worst."""
        weights = np.asarray(sum(block.worst_case for block in self.blocks))
        return float(max(self.errors[weights > 0] / weights[weights > 0], default=1))

    @property
    def _lacks_needed(self) -> bool:
        return any(block.needed.any() for block in self.blocks)

    def ranked(self, count: int) -> list[Question]:
        """The most informative questions under the weighting with the greatest error, the worst block first."""
        weighting, found = int(self.errors.argmax()), list[Question]()
        for block in sorted(self.blocks, key=lambda block: (not block.needed.any(), -block.errors[weighting])):
            if len(found) < count:
                found += block.ranked(weighting, count - len(found))
        return found

    def likely_questions(self, tolerance: float) -> int:
        return sum(block.likely_questions(tolerance) for block in self.blocks)
