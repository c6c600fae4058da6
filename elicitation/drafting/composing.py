"""The pages on which an operation is written, for a new change request or for one of the author's open ones."""

from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import acting
from accounts.models import User
from elicitation.changes.editing import edit_change, open_change, require_author
from elicitation.changes.models import ChangeRequest
from elicitation.changes.plans import plan_on
from elicitation.changes.services import change_for
from elicitation.core.plan import Plan
from elicitation.drafting.cost import estimate
from elicitation.drafting.operation_forms import FORMS, NodeForm, OperationForm
from groundwork.errors import Error
from groundwork.forms import Serial, cleaned, posted, refusals_in
from groundwork.limits import COMMENT_LENGTH, NAME_LENGTH
from groundwork.shapes import Json
from networks.core.network import Network as NetworkValue
from networks.forms import NodeField, suggestions
from networks.models import Network, Role
from networks.services.access import network_for


class OpeningForm(forms.Form):
    title = forms.CharField(label="Title of the change request", required=False, max_length=NAME_LENGTH)
    reason = forms.CharField(
        label="Why",
        required=False,
        max_length=COMMENT_LENGTH,
        widget=forms.Textarea({"rows": 2}),
        help_text="Experts and reviewers read this first.",
    )


class OneClickForm(OpeningForm):
    title = forms.CharField(required=False)
    operations = forms.JSONField()
    into = Serial(required=False)


@dataclass(frozen=True)
class Place:
    """Where new operations go: into a new request, or into `change` before the operation with the index `at`."""

    network: Network
    change: ChangeRequest | None = None
    at: int = 0

    def spliced(self, operations: list[Json]) -> list[Json]:
        present = self.change.operations if self.change else []
        return [*present[: self.at], *operations, *present[self.at :]]

    def plan(self, operations: list[Json]) -> Plan:
        return plan_on(self.change.base if self.change else self.network.latest, operations)

    def structure(self) -> NetworkValue:
        """The nodes and constraints that an operation finds in this place."""
        earlier = self.change.operations[: self.at] if self.change else []
        try:
            plan = self.plan(earlier)
        except Error:  # A later operation retires a constraint that these ones break.
            plan = self.plan(self.spliced([]))
        return replace(plan.draft.network, constraints=plan.constraints)

    def put(self, user: User, operations: list[Json], title: str = "", reason: str = "") -> ChangeRequest:
        if not self.change:
            return open_change(user, self.network, title, operations, reason)
        edit_change(user, self.change, operations=self.spliced(operations))
        return self.change


def _place(user: User, network_id: UUID, number: int | None, at: str = "") -> Place:
    """`at` comes from the query string. Without it, operations go last."""
    if not number:
        return Place(network_for(user, network_id, Role.ENGINEER))
    change = change_for(user, network_id, number)
    require_author(user, change)
    return Place(change.network, change, int(at) if at.isdecimal() and len(at) < 9 else len(change.operations))


@require_http_methods(["GET", "HEAD", "POST"])
def compose(request: HttpRequest, network_id: UUID, number: int | None = None) -> HttpResponse:
    """Asks for the kind of operation, then for its node, and then for the rest, unless the link says."""
    place = _place(acting(request), network_id, number, request.GET.get("at", ""))
    network = place.structure()
    context: dict[str, Any] = {"network": place.network, "change": place.change}
    if not (kind := FORMS.get(request.GET.get("op", ""))):
        kinds = [kind for op, kind in FORMS.items() if _is_offered(op, network)]
        return render(request, "changes/choose.html", context | {"kinds": [_about(kind) for kind in kinds]})

    context |= {"kind": _about(kind), "nodes": suggestions(network)}
    chosen = {key: request.GET[key] for key in ("node", "parent", "child", "name") if key in request.GET}
    if issubclass(kind, NodeForm):
        which = forms.Form(chosen or None)
        which.fields["node"] = NodeField(network, label="Which node?")
        if not which.is_valid():
            return render(request, "changes/which_node.html", context | {"form": which})
        chosen = which.cleaned_data
        context["node"] = network[chosen["node"]]
    data = posted(request)
    form, opening = kind(network, chosen, data), OpeningForm(data, prefix="request")
    if "HX-Request" in request.headers:
        return render(request, "changes/preview.html", _preview(place, form))
    if form.is_valid() and opening.is_valid():
        with refusals_in(form):
            return redirect(place.put(acting(request), form.operations(), **opening.cleaned_data))
    return render(request, "changes/compose.html", context | {"form": form, "opening": opening})


@require_POST
def open_in_one_click(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """For other pages' buttons, which state their operations in full."""
    network_for(acting(request), network_id, Role.ENGINEER)
    stated = cleaned(OneClickForm(request.POST))
    if not isinstance(stated["operations"], list):
        raise Error("The operations should be a list.")
    return redirect(_place(acting(request), network_id, stated.pop("into")).put(acting(request), **stated))


def _preview(place: Place, form: OperationForm) -> dict[str, Any]:
    if not form.is_valid():
        faults = (error for errors in form.errors.as_data().values() for error in errors if error.code != "required")
        return {"refusal": " ".join(message for error in faults for message in error.messages)}
    try:
        return {"cost": estimate(place.plan(place.spliced(form.operations())))}
    except Error as error:
        return {"refusal": str(error)}


def _is_offered(op: str, network: NetworkValue) -> bool:
    if op == "retire_constraint":
        return bool(network.constraints)
    if op == "accept_fillers":
        return any(node.unassessed_rows.size for node in network)
    return op == "add_node" or bool(network.nodes)


def _about(kind: type[OperationForm]) -> dict[str, str]:
    return {"op": kind.op, "heading": kind.heading, "explanation": kind.explanation}
