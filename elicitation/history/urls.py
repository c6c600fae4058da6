"""The addresses of the pages and REST endpoints for a network's history."""

from django.urls import path

from elicitation.history.api import views as rest
from elicitation.history.pages import returned_file
from elicitation.history.pages import versions as views

NETWORK = "networks/<uuid:network_id>/"
VERSION = NETWORK + "versions/<int:number>/"

pages = [
    path(NETWORK + "history/", views.list_versions, name="list"),
    path(NETWORK + "history/entry/", views.show_entry, name="entry"),
    path(NETWORK + "compare/", views.compare_versions, name="compare"),
    path(NETWORK + "returned-file/", returned_file.upload, name="upload"),
    path(NETWORK + "needless-arcs/", views.list_arcs, name="arcs"),
    path(VERSION + "revert/", views.revert, name="revert"),
    path(VERSION + "restore/", views.restore, name="restore"),
]

api = [
    path(NETWORK + "compare/<int:before>/<int:after>/", rest.Comparing.as_view()),
    path(NETWORK + "returned-file/", returned_file.Returning.as_view()),
    path(NETWORK + "needless-arcs/", rest.NeedlessArcs.as_view()),
    path(VERSION + "trace/", rest.Tracing.as_view()),
    path(VERSION + "revert/", rest.Reverting.as_view()),
    path(VERSION + "restore/", rest.Restoring.as_view()),
]
