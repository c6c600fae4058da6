from collections.abc import Callable
from typing import Any

from django.urls import URLPattern, URLResolver, include, path
from django.views.decorators.http import require_http_methods, require_safe

from elicitation.answering.api import expert
from elicitation.answering.api import panel as panel_api
from elicitation.answering.api import wording as wording_api
from elicitation.answering.api.access import BY_LINK
from elicitation.answering.pages import form, grid, panel, seats
from elicitation.answering.pages.wording import wording

CHANGE = "networks/<uuid:network_id>/changes/<int:number>/"
ASSIGNMENT = CHANGE + "assignments/<int:assignment_id>/"

form_page = require_http_methods(["GET", "HEAD", "POST"])


def _form(way_in: Callable[[seats.Page], Any]) -> list[URLPattern]:
    return [
        path("", require_safe(way_in(form.start)), name="start"),
        path("confirm/", form_page(way_in(form.confirm)), name="confirm"),
        path("questions/", require_safe(way_in(form.questions)), name="questions"),
        path("cards/", require_safe(way_in(form.cards)), name="cards"),
        path("grid/", require_safe(way_in(grid.grid)), name="grid"),
        path("sheet/", form_page(way_in(grid.sheet)), name="sheet"),
        path("empty-sheet/", require_safe(way_in(grid.empty_sheet)), name="empty_sheet"),
        path("summary/", form_page(way_in(form.summary)), name="summary"),
    ]


def _expert(prefix: str, way: str, **options: Any) -> list[URLPattern]:
    views = {
        "confirmations": expert.Confirmations,
        "questions": expert.Questions,
        "answers": expert.Answers,
        "sheet": expert.Sheet,
        "implications": expert.Implied,
        "submit": expert.Submission,
    }
    return [path(f"{prefix}{name}/", view.as_view(**options), name=f"api-{way}-{name}") for name, view in views.items()]


pages: list[URLPattern | URLResolver] = [
    path("answer/<str:token>/", include((_form(seats.by_link), "link"))),
    path(ASSIGNMENT, include((_form(seats.as_member), "own"))),
    path(ASSIGNMENT + "edit/", form_page(panel.edit), name="edit"),
    path(ASSIGNMENT + "renew/", panel.renew, name="renew"),
    path(ASSIGNMENT + "remind/", panel.remind, name="remind"),
    path(ASSIGNMENT + "revoke/", panel.revoke, name="revoke"),
    path(CHANGE + "answers/", panel.panel, name="panel"),
    path(CHANGE + "answers/given/", panel.given_answers, name="given"),
    path(CHANGE + "answers/invite/", panel.invite, name="invite"),
    path(CHANGE + "answers/myself/", panel.answer_myself, name="myself"),
    path(CHANGE + "answers/decide/", panel.decide, name="decide"),
    path(CHANGE + "answers/stop/", panel.stop, name="stop"),
    path(CHANGE + "answers/resume/", panel.resume, name="resume"),
    path(CHANGE + "answers/fillers/", panel.accept_fillers, name="fillers"),
    path(CHANGE + "answers/second-round/", panel.second_round, name="second_round"),
    path(CHANGE + "answers/close-round/", panel.close_round, name="close_round"),
    path(CHANGE + "answers/wording/", form_page(wording), name="wording"),
]

api = [
    path("assignment/", expert.Brief.as_view(**BY_LINK), name="api-link-assignment"),
    *_expert("assignment/", "link", **BY_LINK),
    *_expert(ASSIGNMENT, "own"),
    path(CHANGE + "assignments/", panel_api.Assignments.as_view(), name="api-assignments"),
    path(CHANGE + "assignments/mine/", panel_api.OwnAssignment.as_view(), name="api-assignment-mine"),
    path(ASSIGNMENT, panel_api.OneAssignment.as_view(), name="api-assignment"),
    path(ASSIGNMENT + "link/", panel_api.AssignmentLink.as_view(), name="api-assignment-link"),
    path(ASSIGNMENT + "reminders/", panel_api.Reminder.as_view(), name="api-assignment-reminders"),
    path(CHANGE + "panel/", panel_api.Panel.as_view(), name="api-panel"),
    path(CHANGE + "panel/answers/", panel_api.PanelAnswers.as_view(), name="api-panel-answers"),
    path(CHANGE + "panel/decisions/", panel_api.Decisions.as_view(), name="api-panel-decisions"),
    path(CHANGE + "panel/stop/", panel_api.Stop.as_view(), name="api-panel-stop"),
    path(CHANGE + "panel/fillers/", panel_api.Fillers.as_view(), name="api-panel-fillers"),
    path(CHANGE + "panel/round/", panel_api.Round.as_view(), name="api-panel-round"),
    path(CHANGE + "wording/", wording_api.Wordings.as_view(), name="api-wording"),
]
