"""An assignment's questions, stored with their rank, so that finding the next one is a single indexed query.

Each function here computes, and returns the function that stores the result, which is the shape of a job's work.
"""

import json
from collections.abc import Callable
from hashlib import sha256

from django.db import transaction
from django.db.models import Min, QuerySet

from elicitation.answering.confirming import own_plan
from elicitation.answering.gathering import Gathered, gather, numbers_in
from elicitation.answering.models import Assignment, Edition, Question
from elicitation.answering.plans import plan_of, with_saved_cases
from elicitation.core.plan import Plan
from elicitation.core.questions import Question as QuestionValue

RANKED_AGAIN = 100
"""Only the head of the queue is written again, so that ranking holds no lock that a save would notice."""


def questions_of(assignment: Assignment) -> QuerySet[Question]:
    return Question.objects.filter(edition=assignment.edition_id)


def open_questions(assignment: Assignment) -> QuerySet[Question]:
    return questions_of(assignment).filter(is_open=True).order_by("rank")


def with_answers(questions: QuerySet[Question]) -> QuerySet[Question]:
    return questions.select_related("answer__sent_back")


def own_answers(assignment: Assignment) -> dict[str, list[float]]:
    return dict(questions_of(assignment).filter(numbers__isnull=False).values_list("key", "numbers"))


def is_prepared(assignment: Assignment, plan: Plan) -> bool:
    return assignment.edition is not None and assignment.edition.digest == _digest(assignment, plan)


def _digest(assignment: Assignment, plan: Plan) -> str:
    change = assignment.change
    inputs = [str(change.base_id), change.operations, plan.confirmations, assignment.tables, assignment.only]
    return sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def prepare(assignment: Assignment) -> Callable[[], bool]:
    """The edition for the assignment as it now is. Storing it fails if an answer has arrived meanwhile."""
    change, plan = assignment.change, own_plan(assignment)
    gathered = gather([assignment], plan)[assignment.pk]
    places = {key: place for place, key in enumerate(plan.questionnaire.places)}
    queue = _queue(assignment, plan, gathered)
    settled = _own(assignment, [plan.question(key) for key, given in gathered.items() if not given.is_sent_back])
    rows = [
        Question(key=asked.id, asked=asked, table=asked.node_key, place=places[asked.id], rank=rank)
        for rank, asked in enumerate(settled + queue)
    ]
    for row in rows:
        if given := gathered.get(row.key):
            row.answer_id, row.numbers, row.is_open = given.answer, given.numbers, given.is_sent_back
    planned = {"base": change.base, "operations": change.operations, "confirmations": plan.confirmations}

    @transaction.atomic
    def store() -> bool:
        unchanged = Assignment.objects.filter(pk=assignment.pk, saves=assignment.saves)
        if not unchanged.update(ranked=assignment.saves):
            return False
        edition, _ = Edition.objects.get_or_create(
            assignment=assignment, digest=_digest(assignment, plan), defaults={**planned, "count": len(rows)}
        )
        for row in rows:
            row.edition = edition
        fields = ["rank", "answer", "numbers", "is_open"]
        Question.objects.bulk_create(
            rows, 1_000, update_conflicts=True, unique_fields=["edition", "key"], update_fields=fields
        )
        unchanged.update(edition=edition)
        if any(row.is_open for row in rows):
            unchanged.update(submitted_at=None)
        return True

    return store


def rank_again(assignment: Assignment, edition: Edition) -> Callable[[], None]:
    """Move the questions that now matter most to the head of the queue."""
    plan = plan_of(edition)
    head = _queue(assignment, plan, gather([assignment], plan)[assignment.pk])[:RANKED_AGAIN]
    ranks = {asked.id: rank for rank, asked in enumerate(head, -len(head))}

    def store() -> None:
        # Every writer locks the assignment before its questions, so none can deadlock with another.
        Assignment.objects.filter(pk=assignment.pk).update(ranked=assignment.saves)
        first = edition.questions.filter(is_open=True).aggregate(first=Min("rank", default=0))["first"]
        rows = list(edition.questions.filter(key__in=ranks).only("key"))
        for row in rows:
            row.rank = first + ranks[row.key]
        Question.objects.bulk_update(rows, ["rank"])

    return store


def _queue(assignment: Assignment, plan: Plan, gathered: Gathered) -> list[QuestionValue]:
    """What is left to ask, the most important first, going by this expert's answers alone."""
    settled = {key: given for key, given in gathered.items() if not given.is_sent_back}
    ranked = with_saved_cases(assignment.change, plan)[0].ranked(numbers_in(settled))
    return _own(assignment, [asked for asked in ranked if asked.id not in settled])


def _own(assignment: Assignment, questions: list[QuestionValue]) -> list[QuestionValue]:
    only = set(assignment.only)
    return [asked for asked in questions if assignment.covers(asked.node_key) and (not only or asked.id in only)]
