"""The addresses of the pages of review."""

from django.urls import path

from elicitation.changes.paths import CHANGE, COMPARED
from elicitation.review.pages import review

app_name = "review"
urlpatterns = [
    path(CHANGE + "propose/", review.propose, name="propose"),
    path(CHANGE + "review/", review.detail, name="detail"),
    path(CHANGE + "review/tables/", review.tables, name="tables"),
    path(COMPARED + "tables/", review.compared_tables, name="compared-tables"),
]
