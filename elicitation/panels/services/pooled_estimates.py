"""Gathers what a panel's experts have finished by estimation, and pools it."""

from collections.abc import Container, Mapping, Sequence

from elicitation.assignments.models import Assignment
from elicitation.assignments.services.confirmations import own_plan
from elicitation.assignments.services.estimates import estimated_by
from elicitation.assignments.services.gather_answers import GivenAnswers, numbers_in
from elicitation.core.plan import Plan
from elicitation.core.questions.carried_answers import carry
from elicitation.core.questions.estimating.estimate import Estimates, OwnEstimates
from elicitation.core.questions.estimating.panel import pool_completed
from groundwork import limits
from groundwork.shapes import Shape


class EstimatedTable(Shape):
    """A table of which some rows are estimated."""

    table: str
    title: str
    estimated: int
    """How many of its rows. While experts are answering, how many of its questions."""
    total: int
    error: float | None
    """The estimated mean distance of its rows from what the experts would have said. It is not a bound."""


def estimates_by_expert(
    experts: Sequence[Assignment], plan: Plan, gathered: Mapping[int, GivenAnswers], answered: Container[str]
) -> dict[int, OwnEstimates]:
    """What each expert's own answers give for the rest of their tables, by the assignment's id.

    An expert who did not know a row has no say in it, unless it is not among those that anyone has `answered`.
    """
    estimates = {}
    for expert in experts:
        if expert.is_estimating and (given := gathered[expert.pk]):
            found = _in_plan(expert, plan)
            guesses = {key: each for key, each in found.answers.items() if key not in given or key not in answered}
            estimates[expert.pk] = found._replace(answers=guesses)
    return estimates


def pooled_estimates(
    experts: Sequence[Assignment],
    plan: Plan,
    gathered: Mapping[int, GivenAnswers],
    estimates: Mapping[int, OwnEstimates],
) -> Estimates:
    """The pooled numbers for each of the plan's questions that some expert's estimate goes into."""
    answers = {pk: numbers_in(given) for pk, given in gathered.items()} if estimates else {}
    return pool_completed(plan.questionnaire, answers, estimates, {expert.pk: expert.weight for expert in experts})


def _in_plan(expert: Assignment, plan: Plan) -> OwnEstimates:
    """The expert's estimates, as answers to the panel's plan. They are made in their own, as their status is."""
    own = own_plan(expert)
    if max(own.count, plan.count) > limits.QUESTIONS:
        return OwnEstimates({}, {}, {})
    found = estimated_by(expert, own)
    if own is plan:
        return found
    return found._replace(answers={key: each.numbers for key, each in carry(own, found.answers, plan).items()})
