"""The REST addresses of constraints."""

from django.urls import path

from integration.api import constraints, sheets
from integration.urls import CONSTRAINTS

urlpatterns = [
    path(CONSTRAINTS, constraints.Listing.as_view()),
    path(CONSTRAINTS + "check/", constraints.Checking.as_view()),
    path(CONSTRAINTS + "compare/", constraints.Comparing.as_view()),
    path(CONSTRAINTS + "fit/", constraints.Fitting.as_view()),
    path(CONSTRAINTS + "sheet/", sheets.ReadingSheet.as_view()),
]
