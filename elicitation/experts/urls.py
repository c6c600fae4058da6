"""The addresses of an expert's form, by a link or as a member."""

from collections.abc import Callable
from typing import Any

from django.urls import URLPattern, include, path
from django.views.decorators.http import require_http_methods, require_safe

from elicitation.changes.paths import ASSIGNMENT, CHANGE
from elicitation.experts.pages import form, grid, visits
from elicitation.experts.pages.confirm import confirm
from elicitation.experts.pages.settle import settle
from elicitation.experts.pages.wording import wording

form_page = require_http_methods(["GET", "HEAD", "POST"])


def _form(way_in: Callable[[visits.Page], Any]) -> list[URLPattern]:
    return [
        path("", require_safe(way_in(form.start)), name="start"),
        path("confirm/", form_page(way_in(confirm)), name="confirm"),
        path("questions/", require_safe(way_in(form.questions)), name="questions"),
        path("cards/", require_safe(way_in(form.cards)), name="cards"),
        path("grid/", require_safe(way_in(grid.grid)), name="grid"),
        path("sheet/", form_page(way_in(grid.sheet)), name="sheet"),
        path("empty-sheet/", require_safe(way_in(grid.empty_sheet)), name="empty_sheet"),
        path("summary/", form_page(way_in(form.summary)), name="summary"),
    ]


app_name = "experts"
urlpatterns = [
    path("answer/<str:token>/", include((_form(visits.by_link), "link"))),
    path(ASSIGNMENT, include((_form(visits.as_member), "own"))),
    path(CHANGE + "answers/wording/", form_page(wording), name="wording"),
    path(CHANGE + "answers/settle/", form_page(settle), name="settle"),
]
