"""Stores a new edition of an assignment's questions after an edit, a rebase or a confirmation has changed them.

Only the questions that differ are written, in short transactions.
"""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, F, QuerySet

from elicitation.assignments.models import Assignment, Edition, Question
from elicitation.assignments.services.gather_answers import GivenAnswers
from elicitation.assignments.services.plans import plan_of
from elicitation.core.plan import Plan
from elicitation.core.questions.blocks import Question as QuestionValue
from elicitation.core.questions.carried_answers import asks_the_same

BATCH = 500
"""The questions that one transaction writes. On SQLite every other writer waits for it."""
WHOLE_EDITIONS = 1
"""How many editions before the previous one stay whole, since a browser that was offline may still answer them."""
_FIELDS = ("asked", "place", "rank", "answer_id", "numbers", "ranges", "is_open")


def edition_for(assignment: Assignment, plan: Plan, digest: str, count: int) -> Edition | None:
    """The edition to write the plan's questions into, or nothing if another process has got there first.

    The current edition is used again if all its questions mean the same in the new plan, as after a rebase over a
    change elsewhere. The assignment has no current edition from here until the writing is complete.
    """
    change, current = assignment.change, assignment.edition
    planned = {"base": change.base, "operations": change.operations, "confirmations": plan.confirmations}
    is_reusable = current and _holds_only_asked(assignment, current) and asks_the_same(plan_of(current), plan)
    with transaction.atomic():
        if not Assignment.objects.filter(pk=assignment.pk, edition=current).update(edition=None):
            return None
        if current and is_reusable and not assignment.editions.filter(digest=digest).exists():
            assignment.editions.filter(pk=current.pk).update(digest=digest, count=count, **planned)
        return assignment.editions.get_or_create(digest=digest, defaults={**planned, "count": count})[0]


def _holds_only_asked(assignment: Assignment, edition: Edition) -> bool:
    return not (assignment.tables and edition.questions.exclude(table__in=assignment.tables).exists())


def write_questions(
    assignment: Assignment, edition: Edition, plan: Plan, ranked: Sequence[QuestionValue], gathered: GivenAnswers
) -> bool:
    """Write the rows that differ from those stored, a batch at a time. Gives up when an answer arrives meanwhile."""
    places = {key: place for place, key in enumerate(plan.questionnaire.places)}
    for start in range(0, len(ranked), BATCH):
        rows = [
            Question(edition=edition, key=asked.id, asked=asked, table=asked.node_key, place=places[asked.id], rank=n)
            for n, asked in enumerate(ranked[start : start + BATCH], start)
        ]
        for row in rows:
            if given := gathered.get(row.key):
                row.answer_id, row.numbers, row.is_open = given.answer, given.numbers, given.is_sent_back
                row.ranges = given.ranges
        stored = {row.key: _content(row) for row in edition.questions.filter(key__in=[row.key for row in rows])}
        if rows := [row for row in rows if _content(row) != stored.get(row.key)]:
            with transaction.atomic():
                if not if_unchanged(assignment, edition).update(saves=F("saves")):
                    return False
                unique = ["edition", "key"]
                Question.objects.bulk_create(rows, update_conflicts=True, unique_fields=unique, update_fields=_FIELDS)
    return True


def if_unchanged(assignment: Assignment, edition: Edition) -> QuerySet[Assignment]:
    """A query set that matches the assignment only if nothing has happened since it was read, for a conditional update.

    It is empty if an answer has arrived, or another process has taken the edition for a newer plan.
    """
    is_same = Exists(Edition.objects.filter(pk=edition.pk, digest=edition.digest))
    return Assignment.objects.filter(is_same, pk=assignment.pk, saves=assignment.saves)


def _content(row: Question) -> list[object]:
    return [row.value, *(getattr(row, field) for field in _FIELDS[1:])]


def discard_unanswered(assignment: Assignment, current: Edition) -> None:
    """Delete the questions of old editions that nobody answered. They are written again if they come back."""
    recent = {current.pk, assignment.edition_id}
    old = [pk for pk in assignment.editions.order_by("-pk").values_list("pk", flat=True) if pk not in recent]
    unanswered = Question.objects.filter(edition__in=old[WHOLE_EDITIONS:], answers=None)
    while batch := list(unanswered.values_list("pk", flat=True)[:BATCH]):
        unanswered.filter(pk__in=batch).delete()
