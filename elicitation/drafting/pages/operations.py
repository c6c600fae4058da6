"""The pages on which an operation is written or edited, for a new change request or for an open one."""

from itertools import zip_longest
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from accounts.services.access import signed_in_user
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.cached_plan import plan_on
from elicitation.changes.services.go_ahead import NeedsGoAhead
from elicitation.changes.services.lifecycle import change_for
from elicitation.changes.services.open_change import require_author
from elicitation.drafting.pages.destinations import Place
from elicitation.drafting.pages.form_bases import NodeForm, OperationForm
from elicitation.drafting.pages.operation_forms import FORMS, NEW_FORMS
from elicitation.drafting.services.cost import cost_of
from elicitation.drafting.services.rebase_change import open_from
from groundwork.errors import Error
from groundwork.forms import Serial, cleaned, posted, refusal_as_message
from groundwork.limits import COMMENT_LENGTH, NAME_LENGTH
from groundwork.shapes import Json
from networks.core.network import Network as NetworkValue
from networks.core.scales import meanings as meanings_of
from networks.models import Role
from networks.pages.node_fields import NodeField, suggestions
from networks.pages.visits import prefixed
from networks.services.access import network_for, version_of
from networks.services.load_version import load

CHANGED = "This change request has changed since the form was drawn."


class WordingForm(forms.Form):
    title = forms.CharField(label="Title of the change request", required=False, max_length=NAME_LENGTH)
    reason = forms.CharField(
        label="Why",
        required=False,
        max_length=COMMENT_LENGTH,
        widget=forms.Textarea({"rows": 2}),
        help_text="Experts and reviewers read this first.",
    )


class OneClickForm(WordingForm):
    title = forms.CharField(required=False)
    operations = forms.JSONField()
    version = Serial(required=False)


class DrawnFrom(forms.Form):
    """The hidden fields that say what an operation's form showed: a version, or a revision of the request."""

    prefix = "drawn"
    version, revision = Serial(required=False), Serial(required=False)
    op = forms.CharField(required=False)
    node = forms.CharField(required=False, strip=False, help_text="Its key.")


@require_http_methods(["GET", "HEAD", "POST"])
def add_operation(request: HttpRequest, network_id: UUID, number: int | None = None) -> HttpResponse:
    """Ask for the kind of operation, then for its node, and then for the rest, skipping what the address states."""
    place = _place(request, network_id, number)
    if not (kind := NEW_FORMS.get(request.GET.get("op", ""))):
        kinds = [_about(kind) for op, kind in NEW_FORMS.items() if _is_offered(op, place.structure)]
        return render(request, "drafting/choose.html", _context(place) | {"kinds": kinds})

    given: Json = {key: request.GET[key] for key in ("node", "parent", "child", "name") if key in request.GET}
    if issubclass(kind, NodeForm) and (key := request.POST.get("drawn-node")):
        if not (node := place.structure.by_key.get(key)):
            where = "this change request" if place.change else "the latest version"
            return _not_sent(request, place, f'The node "{given.get("node", key)}" is not in {where}.')
        given = {"node": node.name}
    elif issubclass(kind, NodeForm):
        which = forms.Form(given or None)
        which.fields["node"] = NodeField(place.structure, label="Which node?")
        if not which.is_valid():
            return render(request, "drafting/which_node.html", _context(place, kind) | {"form": which})
        given = kind.starting_from(place.before[0].working_copy, which.cleaned_data)
        if row := {parent: outcomes[0] for parent, outcomes in prefixed(request.GET, "given.").items()}:
            given |= {"given": row}
    return _form_page(request, place, kind, given)


@require_http_methods(["GET", "HEAD", "POST"])
def edit_operation(request: HttpRequest, network_id: UUID, number: int, index: int) -> HttpResponse:
    place = _place(request, network_id, number, index)
    operation, kind = place.edited, form_for(place.edited)
    if request.method == "POST":
        node = place.structure[operation["node"]].key if kind and issubclass(kind, NodeForm) else ""
        drawn = (request.POST.get("drawn-op"), request.POST.get("drawn-node", ""))
        if not kind or drawn != (kind.op, node):
            return _not_sent(request, place, f"{CHANGED} Operation {index + 1} is not the one that you were editing.")
    return _form_page(request, place, kind, operation) if kind else redirect("changes:detail", network_id, number)


def form_for(operation: Json) -> type[OperationForm] | None:
    """The form that can edit an operation. There is none for rows of numbers, all the fillers or an amended rule."""
    if operation.get("op") == "set_rule" and not operation.get("rule"):
        return None
    kind = FORMS.get(operation.get("op", ""))
    return None if kind and issubclass(kind, NodeForm) and not operation.get("node") else kind


@require_POST
def open_in_one_click(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """Open a request from another page's button, which posts whole operations for the `version` that it shows."""
    network = network_for(signed_in_user(request), network_id, Role.ENGINEER)
    stated = cleaned(OneClickForm(request.POST))
    if not isinstance(stated["operations"], list):
        raise Error("The operations should be a list.")
    with refusal_as_message(request):
        return redirect(open_from(signed_in_user(request), version_of(network, stated.pop("version")), **stated))
    return redirect("changes:list", network_id)


def _place(request: HttpRequest, network_id: UUID, number: int | None, edited: int | None = None) -> Place:
    """Where the operation goes: in place of the one `edited`, before the one whose index is in `?at=`, or else last."""
    if not number:
        return Place(network_for(signed_in_user(request), network_id, Role.ENGINEER))
    change = change_for(signed_in_user(request), network_id, number)
    require_author(signed_in_user(request), change)
    if edited is not None:
        return Place(change.network, change, edited, is_edit=True)
    at = request.GET.get("at", "")
    return Place(change.network, change, int(at) if at.isdecimal() and len(at) < 9 else len(change.operations))


def _form_page(request: HttpRequest, place: Place, kind: type[OperationForm], given: Json) -> HttpResponse:
    """Shows the form, previews its cost or stores its operation. After a refusal it is drawn from `place` as it is."""
    data, drawn = posted(request), cleaned(DrawnFrom(request.POST))
    shown = load(version_of(place.network, drawn["version"])).source if drawn["version"] else None
    form, wording = kind(place.structure, given, data, shown), WordingForm(data, prefix="request")
    if "HX-Request" in request.headers:
        return render(request, "drafting/preview.html", _preview(place, form))
    context = _context(place, kind) | {"form": form, "wording": wording}
    if place.change and drawn["revision"] not in (None, place.change.revision):
        form.add_error(None, f"{CHANGED} Check the form, and send it again.")
    if form.is_valid() and wording.is_valid():
        accepted = request.POST.getlist("accept_losses")
        try:
            known = {gap.node for gap in place.before[0].rule_gaps}
            change = place.put(signed_in_user(request), form.operations(), accepted, **wording.cleaned_data)
            return _onward(change, known)
        except NeedsGoAhead as refusal:
            context["losses"] = refusal.losses
        except Error as error:
            form.add_error(None, str(error))
    node = getattr(form, "node", None)
    gaps = [gap for gap in place.before[0].rule_gaps if kind.op == "set_rule" and gap.node == given["node"]]
    meanings = node and zip_longest(node.outcome_labels[:40], meanings_of(node)[:40])
    return render(request, "drafting/compose.html", context | {"node": node, "meanings": meanings, "gaps": gaps})


def _onward(change: ChangeRequest, known: set[str]) -> HttpResponse:
    """Go to the request or, if a rule other than those `known` now lacks something, to that rule's form."""
    for gap in plan_on(change.base, change.operations).rule_gaps:
        if gap.node not in known:
            query = {"op": "set_rule", "node": gap.node}
            return redirect(reverse("changes:add", args=[change.network_id, change.number], query=query))
    return redirect(change)


def _not_sent(request: HttpRequest, place: Place, why: str) -> HttpResponse:
    """Refuse a form that cannot be drawn again, on a page that gives back what was typed into it."""
    if "HX-Request" in request.headers:
        return render(request, "drafting/preview.html", {"refusal": why})
    hidden = ("csrf", "drawn-", "initial-", "accept_losses")
    typed = [text for name, texts in request.POST.lists() if not name.startswith(hidden) for text in texts if text]
    context = _context(place) | {"refusal": why, "unsent": "\n".join(typed)}
    return render(request, "drafting/not_sent.html", context, status=409)


def _preview(place: Place, form: OperationForm) -> dict[str, Any]:
    if not form.is_valid():
        faults = (error for errors in form.errors.as_data().values() for error in errors if error.code != "required")
        return {"refusal": " ".join(message for error in faults for message in error.messages)}
    try:
        plan = place.plan_with(form.operations())
        return {"cost": cost_of(plan), **form.preview(plan)}
    except Error as error:
        return {"refusal": str(error)}


def _context(place: Place, kind: type[OperationForm] | None = None) -> dict[str, Any]:
    context: dict[str, Any] = {"network": place.network, "change": place.change, "is_edit": place.is_edit}
    if kind:
        context |= {"kind": _about(kind), "nodes": suggestions(place.structure)}
    if kind and place.index < len(place.present):
        context["beside"] = (place.index + 1, plan_on(place.base, place.present).operations[place.index])
    return context


def _is_offered(op: str, network: NetworkValue) -> bool:
    if op == "retire_constraint":
        return bool(network.constraints)
    if op == "accept_fillers":
        return any(node.unassessed_rows.size for node in network)
    return op == "add_node" or bool(network.nodes)


def _about(kind: type[OperationForm]) -> dict[str, str]:
    """The form class's texts for a template, which would call the class if it were given that."""
    return {"op": kind.op, "heading": kind.heading, "explanation": kind.explanation}
