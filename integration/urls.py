"""The addresses of the Constraints tab and of the pages that enter a constraint."""

from django.urls import path

from integration.pages import overview
from integration.pages.destinations import EnteredByUser
from integration.pages.entry import entry_pages

CONSTRAINTS = "networks/<uuid:network_id>/constraints/"

app_name = "integration"
urlpatterns = [
    path(CONSTRAINTS, overview.show_constraints, name="constraints"),
    path(CONSTRAINTS + "check/", overview.start_job, {"kind": "check"}, name="check"),
    path(CONSTRAINTS + "compare/", overview.start_job, {"kind": "compare"}, name="compare"),
    path(CONSTRAINTS + "compromise/", overview.accept, name="compromise"),
    path(CONSTRAINTS + "entered/<int:id>/discard/", overview.discard_entered, name="discard"),
    *entry_pages(CONSTRAINTS, EnteredByUser),
]
