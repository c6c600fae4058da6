"""The REST addresses for one expert. Each exists for the holder of a link, and for members under the request's path."""

from django.urls import path

from elicitation.changes.paths import ASSIGNMENT, CHANGE
from elicitation.experts.api import brief, confirmations, questions, sheets, wording
from elicitation.experts.api.access import BY_LINK

VIEWS = {
    "confirmations": confirmations.Confirmations,
    "questions": questions.Questions,
    "answers": questions.Answers,
    "sheet": sheets.Sheet,
    "implications": brief.Implied,
    "submit": brief.Submission,
}

urlpatterns = [
    path("assignment/", brief.Briefing.as_view(**BY_LINK), name="api-link-assignment"),
    *(path(f"assignment/{name}/", view.as_view(**BY_LINK), name=f"api-link-{name}") for name, view in VIEWS.items()),
    *(path(f"{ASSIGNMENT}{name}/", view.as_view(), name=f"api-own-{name}") for name, view in VIEWS.items()),
    path(CHANGE + "wording/", wording.Wordings.as_view(), name="api-wording"),
    path(CHANGE + "panel/confirmations/", confirmations.SettledConfirmations.as_view(), name="api-settled"),
]
