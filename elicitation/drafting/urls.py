"""The addresses of the pages and REST endpoints for listing, writing and rebasing change requests."""

from django.urls import path

from elicitation.drafting.api import views as rest
from elicitation.drafting.pages import constraints, operations, rebase
from elicitation.drafting.pages import requests as views

CHANGES = "networks/<uuid:network_id>/changes/"
CHANGE = CHANGES + "<int:number>/"

pages = [
    path("inbox/", views.show_inbox, name="inbox"),
    path(CHANGES, views.list_changes, name="list"),
    path(CHANGES + "new/", operations.add_operation, name="new"),
    path(CHANGES + "open/", operations.open_in_one_click, name="open"),
    *constraints.pages,
    path(CHANGE, views.show_change, name="detail"),
    path(CHANGE + "operations/new/", operations.add_operation, name="add"),
    path(CHANGE + "operations/<int:index>/edit/", operations.edit_operation, name="edit"),
    path(CHANGE + "operations/<int:index>/remove/", views.remove_operation, name="remove"),
    path(CHANGE + "rebase/", rebase.rebase, name="rebase"),
    path(CHANGE + "withdraw/", views.withdraw_change, name="withdraw"),
]

api = [
    path("inbox/", rest.Inbox.as_view()),
    path("networks/<uuid:network_id>/cost/", rest.Cost.as_view()),
    path(CHANGES, rest.Changes.as_view()),
    path(CHANGE, rest.OneChange.as_view()),
    path(CHANGE + "operations/<int:index>/", rest.OneOperation.as_view()),
    path(CHANGE + "rebase/", rebase.Rebase.as_view()),
    path(CHANGE + "withdraw/", rest.Withdrawal.as_view()),
]
