"""The addresses of the pages of a network's history."""

from django.urls import path

from elicitation.changes.paths import NETWORK, VERSION
from elicitation.history.pages import returned_file, versions

app_name = "history"
urlpatterns = [
    path(NETWORK + "history/", versions.list_versions, name="list"),
    path(NETWORK + "history/entry/", versions.show_entry, name="entry"),
    path(NETWORK + "compare/", versions.compare_versions, name="compare"),
    path(NETWORK + "returned-file/", returned_file.upload, name="upload"),
    path(NETWORK + "needless-arcs/", versions.list_arcs, name="arcs"),
    path(VERSION + "revert/", versions.revert, name="revert"),
    path(VERSION + "restore/", versions.restore, name="restore"),
]
