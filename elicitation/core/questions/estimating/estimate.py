"""The estimate of a request's open questions: their likely answers, each table's error, and what to ask next."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, islice, zip_longest
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from propcache import cached_property

from elicitation.core.questions.answers import Answers, Numbers, Questionnaire
from elicitation.core.questions.blocks import Block, Form, Question
from elicitation.core.questions.estimating.mixture import Forecast, forecast
from elicitation.core.questions.estimating.read_grids import read_grid
from elicitation.core.questions.estimating.table_estimate import BlockEstimate, TableEstimate
from elicitation.core.questions.estimating.weights import question_weights, row_weights
from elicitation.core.questions.fill_tables import Filled, fill
from elicitation.core.questions.worksheet import Worksheet
from elicitation.core.tables import estimated_rows, fillers
from groundwork.errors import Error
from groundwork.public import Public
from networks.core.network import Network
from networks.core.origins import Origin

TOLERANCE = 0.05
"""The usual tolerance: an estimated row is, on average, within five percentage points on any event."""
BLUR, LEAST_BLUR = 0.02, 1e-4
"""The share of an estimated row that is spread evenly, so that no outcome is ruled out: by its doubt, and at least."""


class Estimates(NamedTuple):
    """Ready-made estimates for some questions, such as a panel's pooled ones, with the error of each table."""

    answers: Answers
    errors: Mapping[str, float]


class OwnEstimates(NamedTuple):
    """One expert's estimates for the open questions of the tables that they have finished."""

    answers: Answers
    errors: Mapping[str, float]
    row_errors: Mapping[str, float]
    """Each table's error over its estimated rows alone."""


class Estimate(Public):
    """What the answers so far say about the questions that are still open. Get one from `Plan.estimate`."""

    __internal__ = ("filled", "finished")

    def __init__(
        self, network: Network, worksheets: Mapping[str, Worksheet], questionnaire: Questionnaire, answers: Answers
    ) -> None:
        self._network, self._sheets, self._numbers = network, worksheets, questionnaire.read(answers)
        self._with_fillers = fill(network, worksheets, self._numbers, Origin.NOT_ASSESSED)
        slots = defaultdict(list)
        for block, slot in map(questionnaire.place, answers):
            slots[block].append(slot)
        self._grids = {
            block: read_grid(
                worksheet, block, self._with_fillers, self._numbers[block], np.array(slots[block], np.intp)
            )
            for worksheet in worksheets.values()
            for block in worksheet.blocks
            if len(slots[block]) < len(block)
        }

    def __repr__(self) -> str:
        count = sum(len(found.grid.open) for found in self._grids.values())
        return f"<Estimate: {count:,} open questions, error {max(self.errors.values(), default=0):.3g}>"

    @cached_property
    def answers(self) -> dict[str, list[float]]:
        """The estimated answer to each open question, by its id."""
        completed = self._completed(BLUR)
        return {
            block.ids[i]: completed[block][i].tolist() for block, found in self._grids.items() for i in found.grid.open
        }

    @cached_property
    def errors(self) -> dict[str, float]:
        """The estimated error of each table that has questions: 0 if none is open, and inf until it can tell."""
        return {
            name: self._tables[name].error if name in self._tables else 0.0
            for name, worksheet in self._sheets.items()
            if worksheet.blocks
        }

    def unfinished(self, tolerance: float = TOLERANCE) -> list[str]:
        """The tables whose estimated error is above the tolerance, parents first. At 0, all that are open."""
        check_tolerance(tolerance)
        return [name for name, table in self._tables.items() if table.error > tolerance or not tolerance]

    def finished(self, tolerance: float) -> OwnEstimates:
        """The estimates for the tables that have open questions and are within the tolerance."""
        tables = {name: table for name, table in self._tables.items() if table.error <= tolerance}
        blocks = (each for table in tables.values() for each in table.blocks)
        ids = (each.block.ids[slot] for each in blocks for slot in each.grid.open)
        return OwnEstimates(
            {key: self.answers[key] for key in ids},
            {name: table.error for name, table in tables.items()},
            {name: table.row_error for name, table in tables.items()},
        )

    def next(self, count: int = 1, tolerance: float | None = None) -> list[Question]:
        """The open questions that are most worth asking.

        With a tolerance they finish one table before the next, and there are none once every table is within it.
        Without one they come from the tables with the greatest errors, until nothing is open.
        """
        _check_count(count)
        if tolerance is not None:
            ranked = (self._tables[name].ranked(count) for name in self.unfinished(tolerance))
            return list(islice(chain.from_iterable(ranked), count))
        worst = sorted(self._tables.values(), key=lambda table: -table.error)[:count]
        found = [(min(table.error, 2) * 0.8**n, q) for table in worst for n, q in enumerate(table.ranked(count))]
        return [question for _, question in sorted(found, key=lambda pair: -pair[0])[:count]]

    def next_in(self, table: str, count: int) -> list[Question]:
        """The questions that are most worth asking in one table that has open questions."""
        return self._tables[table].ranked(count)

    def examples(self, count: int = 3) -> list[Question]:
        """A few estimated questions for the expert to check, from each table in turn. `answers` has their numbers."""
        _check_count(count)
        worst = sorted(self._tables.values(), key=lambda table: -table.error)[:count]
        return list(islice(filter(None, chain(*zip_longest(*(table.ranked(count) for table in worst)))), count))

    def likely_questions(self, tolerance: float = TOLERANCE) -> dict[str, int]:
        """About how many more questions each unfinished table will ask. It needs no answers, and is only a guide."""
        return {name: self._tables[name].likely_questions(tolerance) for name in self.unfinished(tolerance)}

    @cached_property
    def filled(self) -> Filled:
        """The source with the estimates in it, marked as such, and with each table's error on its node."""
        completed = fill(self._network, self._sheets, self._completed(BLUR), Origin.NOT_ASSESSED)
        return marked(self._with_fillers, completed, {name: table.finite_error for name, table in self._tables.items()})

    @cached_property
    def _forecasts(self) -> dict[Block, Forecast]:
        return {block: forecast(found.grid) for block, found in self._grids.items() if found.is_informed}

    def _completed(self, blur: float) -> Numbers:
        """The answers and the estimates. Each estimate is mixed with a uniform row, by `blur` times its doubt."""
        completed = {block: numbers.copy() for block, numbers in self._numbers.items()}
        for block, found in self._grids.items():
            if block not in self._forecasts:
                completed[block][:] = block.filler
                continue
            predicted = self._forecasts[block].open
            share = np.minimum(LEAST_BLUR + blur * predicted.doubt, 1)[:, None] * (block.form is not Form.UTILITY)
            completed[block][found.grid.open] = found.numbers(predicted.rows * (1 - share) + share * block.filler)
        return completed

    @cached_property
    def _tables(self) -> dict[str, TableEstimate]:
        """The tables that have open questions, parents first."""
        worksheets = {
            name: worksheet
            for name, worksheet in self._sheets.items()
            if not self._grids.keys().isdisjoint(worksheet.blocks)
        }
        # A row that is only estimated to be rare must not be neglected, so the weights allow for the doubt.
        weights = row_weights(
            fill(self._network, self._sheets, self._completed(1), Origin.NOT_ASSESSED).network, worksheets
        )
        tables = {}
        for name, worksheet in worksheets.items():
            needed = np.concatenate([[], *(formula.needs for formula in worksheet.formulas)])
            blocks = [
                BlockEstimate(self._grids[block], self._forecasts.get(block), each, np.isin(block.first_rows, needed))
                for block, each in zip(worksheet.blocks, question_weights(worksheet, weights[name]), strict=True)
                if block in self._grids
            ]
            is_begun = any(not np.isnan(self._numbers[block]).all() for block in worksheet.blocks)
            tables[name] = TableEstimate(blocks, is_begun)
        return tables


def marked(answered: Filled, completed: Filled, errors: Mapping[str, float]) -> Filled:
    """`completed`, in which the entries that `answered` lacks are marked as estimated, and the nodes have `errors`."""
    nodes = []
    for name, error in errors.items():
        node = completed.network[name]
        guessed = fillers(answered.network[name].origins) & ~fillers(node.origins)
        earlier = (node.estimated_error or 0) if estimated_rows(node).any() else 0
        origins = np.where(guessed, np.uint32(Origin.ESTIMATED), node.origins)
        nodes.append(replace(node, origins=origins, estimated_error=max(earlier, error)))
    # An answer can be as far from an estimate as two rows can be.
    slack = {name: np.where(rows == completed.slack.get(name, 0), rows, 1) for name, rows in answered.slack.items()}
    return Filled(completed.network.with_nodes(nodes), slack, completed.faults)


def check_tolerance(tolerance: object) -> None:
    """Refuse anything but a number from 0, which asks every row, up to 1."""
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not 0 <= float(tolerance) < 1:
        raise Error(f"The tolerance is {tolerance!r:.40}, and should be a number from 0 up to 1, such as {TOLERANCE}.")


def _check_count(count: object) -> None:
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < 0:
        raise Error(f"The count of questions is {count!r:.40}, and should be a whole number of at least 0.")
