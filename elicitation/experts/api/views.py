"""The REST endpoints for one expert: confirm, fetch questions, answer, see what that implies, and submit."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from elicitation.assignments.models import Assignment
from elicitation.assignments.services import confirmations, question_queue
from elicitation.assignments.services.entries import Entry
from elicitation.assignments.services.statements import statement, what_changes
from elicitation.assignments.services.wording import Words
from elicitation.experts.api.access import ExpertView
from elicitation.experts.api.shapes import (
    AnswersInput,
    BriefSerializer,
    ConfirmationsInput,
    ConfirmationsSerializer,
    PreparingSerializer,
    QuestionSerializer,
)
from elicitation.experts.services import grids, save_answers, spreadsheets
from elicitation.experts.services.implications import DerivedRow, implications
from elicitation.experts.services.news import news_for
from elicitation.panels.services.expert_status import status_of
from elicitation.panels.tasks import prepared
from groundwork.api.bodies import JSONParser
from groundwork.api.fields import Flag, Input, Shaped, Text
from groundwork.downloads import download
from groundwork.errors import Error
from groundwork.shapes import Shape
from jobs.models import Job
from networks.api.shapes import FILE
from networks.core.spreadsheets import MEDIA_TYPES, Unit


def _brief(assignment: Assignment) -> Response:
    change, plan = assignment.change, confirmations.own_plan(assignment)
    sheets = [sheet for sheet in plan.sheets.values() if assignment.covers(sheet.node.key)]
    status = status_of(assignment)
    brief = {
        "name": assignment.name,
        "title": change.title,
        "reason": change.reason,
        "is_open": change.is_open,
        "changes": what_changes(Words(change, plan), sheets),
        "tables": [sheet.node.name for sheet in sheets],
        "submitted_at": status.submitted_at,
        "status": status.state.value,
        "news": news_for(assignment),
    }
    return Response(BriefSerializer(brief).data)


def _ask_again(job: Job) -> Response:
    return Response({"message": job.message or job.title}, 202, headers={"Retry-After": "1"})


class Brief(ExpertView):
    @extend_schema(responses=BriefSerializer)
    def get(self, request: Request, **path: Any) -> Response:
        """What is changing, and why."""
        return _brief(self.assignment())


class Confirmations(ExpertView):
    @extend_schema(responses=ConfirmationsSerializer)
    def get(self, request: Request, **path: Any) -> Response:
        """What is confirmed, and what could be. Confirming a special case may bring shortcuts on offer."""
        return self._shown(self.assignment())

    @extend_schema(request=ConfirmationsInput, responses=ConfirmationsSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        """Confirms these and refuses the rest. Every answer that still applies is kept."""
        assignment = self.assignment()
        confirmations.set_confirmations(assignment, **ConfirmationsInput.read(request.data))
        return self._shown(assignment)

    def _shown(self, assignment: Assignment) -> Response:
        plan = confirmations.own_plan(assignment)
        words, recommended = Words(assignment.change, plan), {offer.id for offer in plan.offers}
        own = [offer for offer in confirmations.on_offer(plan) if assignment.covers(offer.table.key)]
        offers = [
            {
                "table": offer.table.name,
                "about": offer.about.name,
                "case": offer.case,
                "operation": offer.change.operation,
                "statement": statement(words, offer).text,
                "saves": offer.saves,
                "choices": [
                    {"node": c.node and c.node.name, "options": [option.name for option in c.options], "many": c.many}
                    for c in offer.choices
                ],
                "recommended": offer.id in recommended,
                "confirmed": offer.chosen is not None,
            }
            for offer in own
        ]
        confirmed = [offer.confirmation(offer.chosen) for offer in own if offer.chosen is not None]
        numbers = sum(sheet.numbers for sheet in plan.sheets.values() if assignment.covers(sheet.node.key))
        return Response({"confirmations": confirmed, "offers": offers, "numbers": numbers})


class QuestionFilter(Input):
    open = Flag(required=False, allow_null=True, help_text="Only those that wait for an answer, or only the others.")


class Questions(ExpertView):
    serializer_class = QuestionSerializer

    @extend_schema(
        parameters=[QuestionFilter], responses={200: QuestionSerializer(many=True), 202: PreparingSerializer}
    )
    def get(self, request: Request, **path: Any) -> Response:
        """The most important first, each with its answer so far. While they are being prepared: 202, so ask again.

        The order changes as answers arrive. So read every page before you answer, or keep asking for `open=true`.
        """
        assignment = self.assignment()
        wanted = QuestionFilter.read(request.query_params).get("open")
        if job := prepared(assignment):
            if job.error:
                raise Error(job.error["message"])
            return _ask_again(job)
        found = question_queue.with_answers(question_queue.questions_of(assignment)).order_by("rank", "pk")
        page = self.paginate_queryset(found if wanted is None else found.filter(is_open=wanted))
        words = Words(assignment.change, confirmations.own_plan(assignment))
        return self.get_paginated_response(QuestionSerializer(page, many=True, context={"words": words}).data)


class AnswerFate(Shape):
    question: str
    fate: save_answers.Fate
    """Only a saved answer counts. Superseded: a later one does. Gone: its question is no longer asked."""


class SavedSerializer(serializers.Serializer):
    answers = Shaped(list[AnswerFate])


class Answers(ExpertView):
    @extend_schema(request=AnswersInput, responses=SavedSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Saves one answer or many: all of them, or none. Answering a question again revises it."""
        assignment = self.assignment()
        body = AnswersInput.read(request.data)
        entries = [Entry(**answer) for answer in body["answers"]]
        fates = save_answers.save_answers(assignment, entries, body.get("edition"))
        if "bare_out_of" in body:
            save_answers.remember_unit(assignment, body["bare_out_of"])
        return Response({"answers": [{"question": e.question, "fate": f} for e, f in zip(entries, fates, strict=True)]})


class WhichSheet(Input):
    question = Text(help_text="Any question of the table and the form that the rows are for.")


class SheetInput(WhichSheet):
    text = Text(required=False, trim_whitespace=False, help_text="Pasted cells, in place of `file`.")
    file = serializers.FileField(required=False, help_text="CSV or XLSX.")
    percentages = Flag(default=False, help_text="Bare numbers are out of 100, where the sheet does not show it.")
    counts = Flag(default=False, help_text="Bare numbers are counts, out of each row's total.")


class SheetAnswer(Shape):
    question: str
    numbers: list[float]


class SheetSerializer(serializers.Serializer):
    answers = Shaped(list[SheetAnswer])
    notes = Shaped(list[str])


class Sheet(ExpertView):
    parser_classes = [MultiPartParser, JSONParser]

    @extend_schema(parameters=[WhichSheet], responses=FILE)
    def get(self, request: Request, **path: Any) -> HttpResponseBase:
        """A CSV file with a row for each question, to fill in and post."""
        assignment = self.assignment()
        grid = self._grid(assignment, WhichSheet.read(request.query_params)["question"])
        return download(spreadsheets.empty_sheet(grid), grid.filename, MEDIA_TYPES["csv"])

    @extend_schema(request=SheetInput, responses={200: SheetSerializer, 202: PreparingSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Reads rows from a spreadsheet, and saves nothing. To save them, post the `answers` that come back.

        A long spreadsheet is read in the background. While that runs the answer is 202, so send the same again.
        """
        assignment = self.assignment()
        body = SheetInput.read(request.data)
        if ("text" in body) == ("file" in body):
            raise Error('Send either "text" or "file".')
        if body["percentages"] and body["counts"]:
            raise Error('Set "percentages" or "counts", but not both.')
        grid, words = (
            self._grid(assignment, body["question"]),
            Words(assignment.change, confirmations.own_plan(assignment)),
        )
        unit = Unit.COUNTS if body["counts"] else Unit.PERCENTAGES if body["percentages"] else Unit.PROBABILITIES
        reading = spreadsheets.read_now_or_later(assignment, grid, words, body.get("text") or body["file"].read(), unit)
        if isinstance(reading, Job):
            if reading.is_active:
                return _ask_again(reading)
            reading = spreadsheets.result_of(reading)
        answers = [{"question": key, "numbers": numbers} for key, numbers in reading.answers.items()]
        return Response({"answers": answers, "notes": reading.notes})

    def _grid(self, assignment: Assignment, question: str) -> grids.Grid:
        save_answers.require_prepared(assignment)
        return grids.grid_of(assignment, confirmations.own_plan(assignment), question)


class ImplicationsSerializer(serializers.Serializer):
    sentences = Shaped(list[str])
    derived = Shaped(list[DerivedRow], help_text="For each confirmed shortcut, one row that it works out.")
    faults = Shaped(list[str], help_text="Where the answers contradict a shortcut.")


class Implied(ExpertView):
    @extend_schema(responses=ImplicationsSerializer)
    def get(self, request: Request, **path: Any) -> Response:
        """What this assignment's answers imply, in plain words."""
        assignment = self.assignment()
        save_answers.require_prepared(assignment)
        plan = confirmations.own_plan(assignment)
        words = Words(assignment.change, plan)
        return Response(asdict(implications(assignment, words, plan, question_queue.own_answers(assignment))))


class Submission(ExpertView):
    @extend_schema(request=None, responses=BriefSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Says that the expert has finished. Every question needs an answer, which may be `unknown`."""
        assignment = self.assignment()
        save_answers.submit(assignment)
        return _brief(assignment)
