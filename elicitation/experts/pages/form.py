"""The pages of an expert's form, apart from the confirmations: what is changing, the questions, and a last look."""

from functools import wraps

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from elicitation.assignments.models import Confidence, Question
from elicitation.assignments.services import confirmations, question_queue
from elicitation.assignments.services.estimates import remaining, remember_examples
from elicitation.assignments.services.likely_time import duration, likely_work
from elicitation.assignments.services.statements import what_changes
from elicitation.experts.pages.cards import Card, card
from elicitation.experts.pages.visits import ANSWERS_A_PAGE, FormVisit, Page
from elicitation.experts.services import save_answers
from elicitation.experts.services.implications import implications
from elicitation.panels.tasks import prepared
from groundwork.errors import Error
from groundwork.limits import COMMENT_LENGTH, QUESTIONS
from groundwork.paging import requested_page

DECK = 12
"""The questions that the browser holds, and so the most that can be answered in a row without a connection."""
OUT_OF = (100, 1_000, 10_000, 100_000, 1_000_000)
CHOICES = {"confidences": Confidence.choices, "units": OUT_OF, "comment_length": COMMENT_LENGTH}


def start(visit: FormVisit) -> HttpResponse:
    """Say what is changing and why, and about how long answering will take."""
    assignment, plan, status = visit.assignment, visit.plan, visit.status
    worksheets = [worksheet for worksheet in plan.worksheets.values() if assignment.covers(worksheet.node.key)]
    is_ready = not (status.confirmations or plan.count > QUESTIONS or prepared(assignment, plan))
    sizes = {
        worksheet.node.key: worksheet.numbers / sum(map(len, worksheet.blocks))
        for worksheet in worksheets
        if worksheet.blocks
    }
    numbers = sum(count * sizes[table] for table, count in status.open_by_table.items())
    if status.confirmations:
        work = likely_work(plan, assignment.tolerance, assignment.budget, assignment.tables, visit.outline.decided)
        numbers = min(numbers, work.numbers)
    steps = status.confirmations and confirmations.likely_steps(assignment.change, visit.outline)
    return visit.render(
        "start",
        changes=what_changes(visit.words, worksheets),
        duration=duration(numbers, steps, assignment.asks_ranges),
        to_confirm=status.confirmations,
        progress=_progress(visit) if is_ready else None,
        has_begun=status.has_begun,
        sent_back=status.sent_back,
    )


def once_prepared(page: Page) -> Page:
    """Show a page only once the confirmations are done and the questions that follow from them are stored."""

    @wraps(page)
    def view(visit: FormVisit) -> HttpResponseBase:
        if not all(step.is_done for step in visit.steps) and visit.status.to_confirm:
            return redirect(visit.urls["confirm"])
        if visit.plan.count > QUESTIONS:
            return visit.render("too_many", count=visit.plan.count, steps=visit.replies)
        job = prepared(visit.assignment, visit.plan)
        return visit.render("preparing", job=job) if job else page(visit)

    return view


@once_prepared
def questions(visit: FormVisit) -> HttpResponse:
    """The next open questions, or with `id`, the one to be revised."""
    assignment, revised = visit.assignment, visit.request.GET.get("id")
    queue = (
        question_queue.questions_of(assignment).filter(key=revised)
        if revised
        else question_queue.open_questions(assignment, visit.plan)
    )
    if not (deck := _cards(visit, queue)):
        return redirect(visit.urls["summary"])
    return visit.render("questions", cards=deck, is_revision=bool(revised), **_progress(visit), **CHOICES)


def cards(visit: FormVisit) -> HttpResponse:
    """Fresh cards for an open page, in their latest order. There are none if its questions are out of date."""
    assignment, edition = visit.assignment, visit.request.GET.get("edition")
    is_current = question_queue.is_prepared(assignment, visit.plan) and edition == str(assignment.edition_id)
    deck = _cards(visit, question_queue.open_questions(assignment, visit.plan)) if is_current else []
    count = remaining(assignment, visit.plan).total if is_current and assignment.is_estimating else None
    return visit.render("more_cards", cards=deck, count=count, **CHOICES)


@once_prepared
def summary(visit: FormVisit) -> HttpResponse:
    """The last look: the expert's answers and what they imply. A POST submits them."""
    assignment, words, refusal = visit.assignment, visit.words, ""
    if visit.request.method == "POST":
        try:
            save_answers.submit(assignment)
            return redirect(visit.urls["summary"])
        except Error as error:
            refusal = str(error)
    answered = question_queue.with_answers(
        question_queue.questions_of(assignment).filter(answer__isnull=False)
    ).order_by("place")
    page = requested_page(visit.request, answered, ANSWERS_A_PAGE)
    implied = implications(assignment, words, visit.plan, question_queue.own_answers(assignment))
    remember_examples(assignment, [row.question for row in implied.examples])
    return visit.render(
        "summary",
        implied=implied,
        page=page,
        examples=[(row, words.brief(visit.plan.question(row.question))) for row in implied.examples],
        answers=[(row, words.brief(row.value), words.answer(row.value, row.numbers, row.ranges)) for row in page],
        steps=visit.replies,
        may_submit=not visit.status.owes,
        refusal=refusal,
        **_progress(visit),
    )


def _cards(visit: FormVisit, queue: QuerySet[Question]) -> list[tuple[Card, str]]:
    """The first cards of the queue, each with the step that offers shortcuts for its table, if none is confirmed."""
    untaken = [step for step in visit.steps if step.offers[0].is_shortcut and not step.held]
    shortcuts = {step.offers[0].table.key: step.id for step in untaken}
    questions = question_queue.with_answers(queue)[:DECK]
    return [
        (card(visit.words, visit.plan.base, question, visit.assignment.out_of), shortcuts.get(question.table, ""))
        for question in questions
    ]


def _progress(visit: FormVisit) -> dict[str, int]:
    return {"count": visit.status.total, "left": visit.status.questions, "done": visit.status.done}
