"""The REST addresses of sensitivity, and of a network's targets."""

from django.urls import path

from elicitation.changes.paths import NETWORK
from elicitation.sensitivity.api import analyses, targets

urlpatterns = [
    path(NETWORK + "sensitivity/", analyses.Derivatives.as_view()),
    path(NETWORK + "tornado/", analyses.Tornadoes.as_view()),
    path(NETWORK + "table-tornado/", analyses.TableTornadoes.as_view()),
    path(NETWORK + "mutual-information/", analyses.Observations.as_view()),
    path(NETWORK + "cases/<int:case_id>/mends/", analyses.Mending.as_view()),
    path(NETWORK + "targets/", targets.Targets.as_view()),
]
