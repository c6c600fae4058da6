"""The REST addresses of a network's history."""

from django.urls import path

from elicitation.changes.paths import COMPARED, NETWORK, VERSION
from elicitation.history.api import returned_file, versions

urlpatterns = [
    path(COMPARED, versions.Comparing.as_view()),
    path(NETWORK + "returned-file/", returned_file.Returning.as_view()),
    path(NETWORK + "needless-arcs/", versions.NeedlessArcs.as_view()),
    path(VERSION + "trace/", versions.Tracing.as_view()),
    path(VERSION + "revert/", versions.Reverting.as_view()),
    path(VERSION + "restore/", versions.Restoring.as_view()),
]
