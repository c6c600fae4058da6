"""The pages of an expert's form, in order: what is changing, the confirmations, the questions, and a last look."""

from functools import wraps
from math import ceil

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from elicitation.answering import asking, confirming, saving
from elicitation.answering.cards import Card, card, known_rows, neighbours
from elicitation.answering.implications import implications
from elicitation.answering.models import Confidence, Question
from elicitation.answering.pages.seats import ANSWERS_A_PAGE, Page, Seat
from elicitation.answering.statements import fingerprint, statement, what_changes
from elicitation.answering.tasks import prepared
from groundwork.errors import Error
from groundwork.limits import COMMENT_LENGTH, QUESTIONS
from groundwork.paging import requested_page

DECK = 12
"""The questions that the browser holds, and so the most that can be answered in a row without a connection."""
SECONDS_A_NUMBER, SECONDS_A_STEP = 12, 15
OUT_OF = (100, 1_000, 10_000, 100_000, 1_000_000)
CHOICES = {"confidences": Confidence.choices, "units": OUT_OF, "comment_length": COMMENT_LENGTH}


def start(seat: Seat) -> HttpResponse:
    """Say what is changing and why, and about how long answering will take."""
    assignment, plan = seat.assignment, seat.plan
    to_confirm = seat.status.confirmations
    sheets = [sheet for sheet in plan.sheets.values() if assignment.covers(sheet.node.key)]
    tables = {sheet.node.name for sheet in sheets}
    costs = [cost for cost in plan.costs if cost.table in tables]
    numbers = sum(min(cost.special, cost.asked) if to_confirm else cost.asked for cost in costs)
    count = sum(len(block) for sheet in sheets for block in sheet.blocks)
    progress = _progress(seat) if not (to_confirm or plan.count > QUESTIONS or prepared(assignment)) else None
    share = progress["left"] / count if progress and count else 1
    return seat.render(
        "start",
        changes=what_changes(seat.words, sheets),
        minutes=ceil((to_confirm * SECONDS_A_STEP + numbers * share * SECONDS_A_NUMBER) / 60),
        to_confirm=to_confirm,
        progress=progress,
        has_begun=seat.status.has_begun,
        sent_back=seat.status.sent_back,
    )


def confirm(seat: Seat) -> HttpResponse:
    """Put the next statement to the expert, or with `step`, that one. A POST replies to it."""
    request, steps = seat.request, seat.steps
    wanted, is_reply = request.GET.get("step"), request.method == "POST"
    first = wanted or next((step.id for step in seat.status.to_confirm), None)
    step = next((step for step in steps if any(offer.id == first for offer in step.offers)), None)
    if step is None:
        if is_reply:
            messages.warning(request, "Your reply was not used, because that statement is no longer asked.")
        return redirect(seat.urls["confirm" if wanted else "questions"])
    refusal, shown = "", fingerprint(seat.words, seat.plan, step.offers)
    if is_reply and request.POST.get("shown") != shown:
        refusal = "This has changed since you opened it, so your reply was not used. Please read it again."
    elif is_reply:
        choices = [value for name, values in request.POST.lists() if name.startswith("choice") for value in values]
        try:
            confirming.reply(seat.assignment, step, request.POST.get("offer", ""), choices)
            return redirect(seat.urls["confirm"])
        except Error as error:
            refusal = str(error)
    base, table = seat.plan.base, step.offers[0].table
    earlier = [other for other in steps[: steps.index(step)] if other.asked]
    tables = list(dict.fromkeys(other.offers[0].table.key for other in steps if other.asked or other is step))
    return seat.render(
        "confirm",
        step=step,
        shown=shown,
        title=seat.words.title(table),
        topic=tables.index(table.key) + 1,
        topics=len(tables),
        statements=[statement(seat.words, offer) for offer in (step.offers if wanted else step.asked)],
        known=known_rows(seat.words, base, table, neighbours(base, table, {})),
        previous=earlier[-1] if earlier else None,
        refusal=refusal,
    )


def once_prepared(page: Page) -> Page:
    """Show a page only once the confirmations are done and the questions that follow from them are stored."""

    @wraps(page)
    def view(seat: Seat) -> HttpResponseBase:
        if not all(step.is_done for step in seat.steps) and seat.status.to_confirm:
            return redirect(seat.urls["confirm"])
        if seat.plan.count > QUESTIONS:
            return seat.render("too_many", count=seat.plan.count, steps=seat.replies)
        job = prepared(seat.assignment)
        return seat.render("preparing", job=job) if job else page(seat)

    return view


@once_prepared
def questions(seat: Seat) -> HttpResponse:
    """The next open questions, or with `id`, the one to be revised."""
    assignment, revised = seat.assignment, seat.request.GET.get("id")
    queue = asking.questions_of(assignment).filter(key=revised) if revised else asking.open_questions(assignment)
    if not (deck := _cards(seat, queue)):
        return redirect(seat.urls["summary"])
    return seat.render("questions", cards=deck, is_revision=bool(revised), **_progress(seat), **CHOICES)


def cards(seat: Seat) -> HttpResponse:
    """Fresh cards for an open page, in their latest order. There are none if its questions are out of date."""
    assignment, edition = seat.assignment, seat.request.GET.get("edition")
    is_current = asking.is_prepared(assignment, seat.plan) and edition == str(assignment.edition_id)
    return seat.render("cards", cards=_cards(seat, asking.open_questions(assignment)) if is_current else [], **CHOICES)


@once_prepared
def summary(seat: Seat) -> HttpResponse:
    """The last look: the expert's answers and what they imply. A POST submits them."""
    assignment, words, refusal = seat.assignment, seat.words, ""
    if seat.request.method == "POST":
        try:
            saving.submit(assignment)
            return redirect(seat.urls["summary"])
        except Error as error:
            refusal = str(error)
    answered = asking.with_answers(asking.questions_of(assignment).filter(answer__isnull=False)).order_by("place")
    page = requested_page(seat.request, answered, ANSWERS_A_PAGE)
    return seat.render(
        "summary",
        implied=implications(assignment, words, seat.plan, asking.own_answers(assignment)),
        page=page,
        answers=[(row, words.heading(row.value), words.answer(row.value, row.numbers)) for row in page],
        steps=seat.replies,
        may_submit=not seat.status.owes,
        refusal=refusal,
        **_progress(seat),
    )


def _cards(seat: Seat, queue: QuerySet[Question]) -> list[tuple[Card, str]]:
    """The first cards of the queue, each with the step that offers shortcuts for its table, if none is confirmed."""
    untaken = [step for step in seat.steps if step.offers[0].is_shortcut and not step.held]
    shortcuts = {step.offers[0].table.key: step.id for step in untaken}
    questions = asking.with_answers(queue)[:DECK]
    return [
        (card(seat.words, seat.plan.base, question, seat.assignment.out_of), shortcuts.get(question.table, ""))
        for question in questions
    ]


def _progress(seat: Seat) -> dict[str, int]:
    edition = seat.assignment.edition
    count, left = edition.count if edition else 0, asking.open_questions(seat.assignment).count()
    return {"count": count, "left": left, "done": count - left}
