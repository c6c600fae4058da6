from django.urls import path

from integration import entering, pages

CONSTRAINTS = "networks/<uuid:network_id>/constraints/"

app_name = "integration"
urlpatterns = [
    path(CONSTRAINTS, pages.show_constraints, name="constraints"),
    path(CONSTRAINTS + "check/", pages.run, {"kind": "check"}, name="check"),
    path(CONSTRAINTS + "compare/", pages.run, {"kind": "compare"}, name="compare"),
    path(CONSTRAINTS + "compromise/", pages.accept_compromise, name="compromise"),
    path(CONSTRAINTS + "entered/<int:id>/discard/", pages.discard_entered, name="discard"),
    path(CONSTRAINTS + "grid/", entering.new_grid, name="grid"),
    path(CONSTRAINTS + "edit/", entering.edit_grid, name="edit"),
    path(CONSTRAINTS + "sheet/", entering.from_sheet, name="sheet"),
    path(CONSTRAINTS + "json/", entering.from_json, name="json"),
]
