"""The addresses of the expert's form and REST endpoints, each reached by a link or as a signed-in member."""

from collections.abc import Callable
from typing import Any

from django.urls import URLPattern, URLResolver, include, path
from django.views.decorators.http import require_http_methods, require_safe

from elicitation.experts.api import views as expert
from elicitation.experts.api import wording as wording_api
from elicitation.experts.api.access import BY_LINK
from elicitation.experts.pages import form, grid, visits
from elicitation.experts.pages.wording import wording
from elicitation.panels.urls import ASSIGNMENT, CHANGE

form_page = require_http_methods(["GET", "HEAD", "POST"])


def _form(way_in: Callable[[visits.Page], Any]) -> list[URLPattern]:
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
    path("answer/<str:token>/", include((_form(visits.by_link), "link"))),
    path(ASSIGNMENT, include((_form(visits.as_member), "own"))),
    path(CHANGE + "answers/wording/", form_page(wording), name="wording"),
]

api = [
    path("assignment/", expert.Brief.as_view(**BY_LINK), name="api-link-assignment"),
    *_expert("assignment/", "link", **BY_LINK),
    *_expert(ASSIGNMENT, "own"),
    path(CHANGE + "wording/", wording_api.Wordings.as_view(), name="api-wording"),
]
