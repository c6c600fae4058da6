"""The addresses of the pages and REST endpoints for reviewing and merging."""

from django.urls import path

from elicitation.review.api import tables
from elicitation.review.api import views as rest
from elicitation.review.pages import review as views

CHANGE = "networks/<uuid:network_id>/changes/<int:number>/"
COMPARED = "networks/<uuid:network_id>/compare/<int:before>/<int:after>/"

pages = [
    path(CHANGE + "propose/", views.propose, name="propose"),
    path(CHANGE + "review/", views.detail, name="detail"),
    path(CHANGE + "review/tables/", views.tables, name="tables"),
    path(COMPARED + "tables/", views.compared_tables, name="compared-tables"),
]
api = [
    path(CHANGE + "propose/", rest.Proposing.as_view()),
    path(CHANGE + "review/", rest.OneReview.as_view()),
    path(CHANGE + "review/tables/", tables.Tables.as_view()),
    path(CHANGE + "review/rows/", tables.Rows.as_view()),
    path(CHANGE + "timeline/", rest.Timeline.as_view()),
    path(CHANGE + "approve/", rest.Approving.as_view()),
    path(CHANGE + "request-changes/", rest.RequestingChanges.as_view()),
    path(CHANGE + "waive/", rest.Waiving.as_view()),
    path(CHANGE + "reject/", rest.Rejecting.as_view()),
    path(CHANGE + "merge/", rest.Merging.as_view()),
    path(COMPARED + "tables/", tables.Tables.as_view()),
    path(COMPARED + "rows/", tables.Rows.as_view()),
]
