"""Joins the page addresses of the app's parts, each under its own namespace."""

from django.urls import include, path

from elicitation.drafting import urls as drafting
from elicitation.experts import urls as experts
from elicitation.history import urls as history
from elicitation.panels import urls as panels
from elicitation.review import urls as review

urlpatterns = [
    path("", include((drafting.pages, "changes"))),
    path("", include((experts.pages, "experts"))),
    path("", include((panels.pages, "panels"))),
    path("", include((review.pages, "review"))),
    path("", include((history.pages, "history"))),
]
