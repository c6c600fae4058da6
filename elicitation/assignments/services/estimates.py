"""Estimates the rows that an expert with a tolerance or a budget has not answered, and finds what they are still asked.

Each expert's tables are estimated from their own answers alone. A table is finished once its estimated error is within
the assignment's tolerance, or once its budget is spent. None of this is stored, so it follows every edit, rebase,
revision and change of tolerance or budget.
"""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from elicitation.assignments.models import Assignment
from elicitation.assignments.services.gather_answers import GivenAnswers, by_table, gather, numbers_in
from elicitation.assignments.services.targets import with_targets
from elicitation.core.plan import Plan
from elicitation.core.questions.estimating.budget import ANY_ERROR, shared_out
from elicitation.core.questions.estimating.estimate import Estimate, OwnEstimates
from groundwork.cache import cached

AHEAD = 12
"""How many of the next questions are chosen. Those after the first are for a browser that loses its connection."""
EXAMPLES = 3
SHORT = 20
"""With a budget, tables of up to so many questions come first. They lose most if their share was guessed too low."""


@dataclass(frozen=True)
class Remaining:
    """What an expert with a tolerance has left to do. The counters are by the tables' keys."""

    next: list[str]
    """The ids of the questions to ask now, the most informative first. There are none once every table is finished."""
    likely: Counter[str]
    """About how many more questions each unfinished table will ask."""
    sent_back: Counter[str]
    done: int
    """How many answers stand."""

    @property
    def total(self) -> int:
        return self.done + self.likely.total() + self.sent_back.total()


def _inputs(assignment: Assignment, plan: Plan) -> tuple[object, ...]:
    """All that an expert's estimates follow from. The count of saves is read afresh, as the answers will be."""
    change, saves = assignment.change, Assignment.objects.values_list("saves", flat=True).get(pk=assignment.pk)
    asked = json.dumps(
        [change.operations, plan.confirmations, assignment.tables, assignment.examples, change.network.targets]
    )
    return change.base_id, assignment.pk, saves, assignment.tolerance, assignment.budget, asked


@cached(key=_inputs)
def remaining(assignment: Assignment, plan: Plan) -> Remaining:
    """What is left for an expert with a tolerance, whose own plan this is."""
    given = _given(assignment, plan)
    estimate = _estimate(with_targets(assignment.change, plan), given)
    likely, upcoming = _likely(assignment, plan, estimate, given), list[str]()
    for key, count in likely.items():
        if wanted := min(count, AHEAD - len(upcoming)):
            name = plan.working_copy.network.by_key[key].name
            upcoming += _next_in(estimate, name, wanted, given.get(key, {}), assignment.examples)
    sent_back = Counter(key for key, own in given.items() for answer in own.values() if answer.is_sent_back)
    return Remaining(upcoming, +likely, sent_back, sum(map(len, given.values())) - sent_back.total())


def _likely(assignment: Assignment, plan: Plan, estimate: Estimate, given: dict[str, GivenAnswers]) -> Counter[str]:
    """About how many more questions each table will ask, by its key and in the order of asking."""

    def likely_at(tolerance: float) -> Counter[str]:
        found = Counter[str]()
        for name, count in estimate.likely_questions(tolerance).items():
            worksheet = plan.worksheets[name]
            if assignment.covers(key := worksheet.node.key):
                found[key] = min(count, sum(map(len, worksheet.blocks)) - len(given.get(key, ())))
        return found

    if (left := _budget_left(assignment, given)) is None:
        return likely_at(assignment.tolerance)
    shares = shared_out(left, likely_at, assignment.tolerance)
    is_long = {sheet.node.key: sum(map(len, sheet.blocks)) > SHORT for sheet in plan.worksheets.values()}
    return Counter({key: shares[key] for key in sorted(shares, key=is_long.__getitem__)})


def _budget_left(assignment: Assignment, given: dict[str, GivenAnswers]) -> int | None:
    return max(assignment.budget - sum(map(len, given.values())), 0) if assignment.budget else None


def _next_in(estimate: Estimate, table: str, count: int, given: GivenAnswers, examples: list[str]) -> list[str]:
    """The table's next questions. A row whose estimate the expert has seen is asked only if no other is left."""
    unknown = len(given) - len(numbers_in(given))
    ranked = [q.id for q in estimate.next_in(table, count + unknown + len(examples)) if q.id not in given]
    return sorted(ranked, key=examples.__contains__)[:count]


@cached(key=_inputs)
def estimated_by(assignment: Assignment, plan: Plan) -> OwnEstimates:
    """The estimates for the open questions of the tables that this expert has finished, with those tables' errors."""
    estimate = _estimate(plan, given := _given(assignment, plan))
    tolerance = ANY_ERROR if _budget_left(assignment, given) == 0 else assignment.tolerance
    # A table without an answer has an infinite error, so another expert's table is never among these.
    return estimate.finished(tolerance)


def examples(assignment: Assignment, plan: Plan) -> dict[str, list[float]]:
    """A few estimated answers for the expert to check, by their ids: those shown before, and then the least sure."""
    found = estimated_by(assignment, plan)
    estimate = _estimate(plan, _given(assignment, plan))
    worst = sorted(found.errors, key=lambda name: -found.errors[name])[:EXAMPLES]
    doubtful = (q.id for q in chain(*zip_longest(*(estimate.next_in(name, EXAMPLES) for name in worst))) if q)
    chosen = dict.fromkeys(key for key in chain(assignment.examples, doubtful) if key in found.answers)
    return {key: list(found.answers[key]) for key in islice(chosen, EXAMPLES)}


def remember_examples(assignment: Assignment, shown: list[str]) -> None:
    """Record that the expert has seen the estimates for these questions, so that they are not asked them afterwards."""
    if new := [key for key in shown if key not in assignment.examples]:
        assignment.examples += new
        assignment.save(update_fields=["examples"])


def _given(assignment: Assignment, plan: Plan) -> dict[str, GivenAnswers]:
    """The expert's answers about each of their tables, by its key."""
    tables = by_table(plan, gather([assignment], plan)[assignment.pk])
    return {key: own for key, own in tables.items() if assignment.covers(key)}


def _estimate(plan: Plan, given: dict[str, GivenAnswers]) -> Estimate:
    """A revised answer keeps the place of the first, since the error is judged from the order of the answers."""
    answers = (pair for own in given.values() for pair in own.items())
    return plan.estimate(numbers_in(dict(sorted(answers, key=lambda pair: pair[1].first))))
