"""Saving and submitting. The caller has found the assignment by its link, or checked that it is the user's own."""

from collections.abc import Sequence
from typing import Literal

from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.utils import timezone

from accounts import audit
from elicitation.answering.asking import open_questions, own_answers
from elicitation.answering.confirming import own_plan
from elicitation.answering.entries import Entry, numbers_of
from elicitation.answering.models import Answer, Assignment, Question
from elicitation.answering.signals import answers_submitted
from elicitation.answering.stances import panel_of
from elicitation.answering.tasks import follow_answers, prepared
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services import inputs_changed, update
from groundwork import limits
from groundwork.errors import Error, Stale, TooLarge
from groundwork.wording import counted
from networks.core.validation import repeated

Fate = Literal["saved", "superseded"]


def save_answers(assignment: Assignment, entries: Sequence[Entry], edition: int | None = None) -> list[Fate]:
    """Store all the entries or none. `edition` is the one that their questions came from, by default the current.

    What counts for a question is the answer that was given last, whichever arrives last. So a retry that was held up
    cannot undo a revision, and one that arrives twice does nothing.
    """
    questions = _questions(assignment, entries, edition)
    now = timezone.now()
    answers = [
        Answer(
            question=question,
            numbers=numbers_of(entry, question.value),
            typed=entry.typed,
            out_of=entry.out_of,
            confidence=entry.confidence,
            comment=entry.comment,
            given_at=min(entry.given_at or now, now),
        )
        for entry, question in zip(entries, questions, strict=True)
    ]
    rows = Question.objects.filter(pk__in=[question.pk for question in questions])
    with transaction.atomic():
        update(assignment.change)
        standing = dict(rows.filter(answer__isnull=False).values_list("pk", "answer__given_at"))
        arrived = set(Answer.objects.filter(question__in=rows).values_list("question", "given_at"))
        Answer.objects.bulk_create((a for a in answers if (a.question_id, a.given_at) not in arrived), 1_000)
        if newer := [
            a.question_id for a in answers if a.question_id not in standing or a.given_at > standing[a.question_id]
        ]:
            _take_effect(assignment, questions[0].edition_id, newer)
    return ["superseded" if a.given_at < standing.get(a.question_id, a.given_at) else "saved" for a in answers]


def _questions(assignment: Assignment, entries: Sequence[Entry], edition: int | None) -> list[Question]:
    keys = [entry.question for entry in entries]
    if len(keys) > limits.ANSWERS_AT_ONCE:
        raise TooLarge(f"At most {limits.ANSWERS_AT_ONCE:,} answers can be sent at once. Send them in parts.")
    if twice := repeated(keys):
        raise Error(f"The question {twice[0]} is answered twice. Send one answer for each.")
    if edition is None:
        require_prepared(assignment)
    asked = Question.objects.filter(edition=edition or assignment.edition_id, edition__assignment=assignment)
    found = {question.key: question for question in asked.filter(key__in=keys)}
    if strangers := [key for key in keys if key not in found]:
        raise Error(f"This assignment has no question {strangers[0]}. Fetch its questions again.")
    return [found[key] for key in keys]


def _take_effect(assignment: Assignment, edition: int, questions: list[int]) -> None:
    inputs_changed(assignment.change)
    row = Assignment.objects.filter(pk=assignment.pk)
    row.update(saves=F("saves") + 1)
    # An answer to another edition has yet to be carried over, which preparing the questions does.
    row.exclude(edition=edition).update(edition=None)
    last = Answer.objects.filter(question=OuterRef("pk")).order_by("-given_at", "-pk")[:1]
    Question.objects.filter(pk__in=questions).update(
        answer=Subquery(last.values("pk")), numbers=Subquery(last.values("numbers")), is_open=False
    )
    assignment.refresh_from_db(fields=["saves", "edition"])
    follow_answers(assignment.change)


def require_prepared(assignment: Assignment) -> None:
    if prepared(assignment):
        raise Stale("The questions have changed, and are being prepared. Fetch them again in a moment.")


def may_submit(assignment: Assignment) -> bool:
    return not open_questions(assignment).exists() or panel_of(assignment.change).tolerance is not None


def submit(assignment: Assignment) -> None:
    """Tell the engineer that the expert has finished. Their answers count already, and can still be revised."""
    change = assignment.change
    require_prepared(assignment)
    if not may_submit(assignment):
        left = counted(open_questions(assignment).count(), "question")
        raise Error(f"There is no answer yet to {left}. Answer each one, or say “I don't know”.")
    if faults := own_plan(assignment).faults(own_answers(assignment)):
        raise Error(" ".join(faults))
    with transaction.atomic():
        update(change)
        assignment.submitted_at = timezone.now()
        assignment.save(update_fields=["submitted_at"])
        audit.record(assignment.user, "submitted answers", f"{change}: {assignment}", network=change.network_id)
        transaction.on_commit(lambda: answers_submitted.send(ChangeRequest, change=change))
