"""Saved cases: their results on the latest version, and the form that writes one."""

from contextlib import suppress
from decimal import Decimal
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from groundwork.errors import Error
from groundwork.forms import Serial, cleaned, refusals_in
from groundwork.limits import NAME_LENGTH
from groundwork.paging import requested_page
from networks.core.cases import Case, distribution
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.models import Role, SavedCase
from networks.pages.visits import EVIDENCE, Visit, prefixed, visit_to
from networks.services import cases


class CaseForm(forms.Form):
    """The findings and the outcomes depend on the network, so the template draws those, and the service checks them."""

    name = forms.CharField(max_length=NAME_LENGTH, help_text="Reviewers see this when the case fails.")
    target = forms.CharField(strip=False)
    expect = forms.ChoiceField(
        label="Their probability should be",
        choices=[("range", "within a range"), ("likeliest", "higher than any other outcome’s")],
        widget=forms.RadioSelect,
    )
    low = forms.DecimalField(label="At least, in %", min_value=0, max_value=100, required=False)
    high = forms.DecimalField(label="At most, in %", min_value=0, max_value=100, required=False)
    revision = Serial(widget=forms.HiddenInput, required=False)

    def case(self, data: QueryDict) -> Case:
        typed, outcomes = self.cleaned_data, tuple(data.getlist("outcomes"))
        low, high = typed["low"], typed["high"]
        if not outcomes:
            raise Error("Tick the outcome of the target that the case is about.")
        if typed["expect"] == "range" and low is None and high is None:
            raise Error("Give at least one end of the range.")
        ends = float((low or 0) / 100), float((100 if high is None else high) / 100)
        expected = ends if typed["expect"] == "range" else None
        return Case(typed["name"], prefixed(data, EVIDENCE), typed["target"], outcomes, expected)


class DeletionForm(forms.Form):
    revision = CaseForm.base_fields["revision"]


@require_safe
def index(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id)
    page = requested_page(request, visit.network.cases.all(), 20)
    results = [cases.result_on(visit.network.latest, saved) for saved in page]
    rows = [{"result": result, "findings": _findings_query(result.case).urlencode()} for result in results]
    return visit.render("cases/list", page=page, rows=rows)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, network_id: UUID, case_id: int | None = None) -> HttpResponse:
    """A GET with fields in its query string draws the form again, for another target or one more finding."""
    visit = visit_to(request, network_id, Role.ENGINEER)
    saved = None if case_id is None else cases.case_in(visit.network, case_id)
    if request.method != "POST":
        data = request.GET or _fields_of(visit, saved)
        return _form_page(visit, saved, CaseForm(initial={"expect": "range", **data.dict()}), data)
    form = CaseForm(request.POST)
    if form.is_valid():
        with refusals_in(form):
            cases.save_case(visit.user, visit.network, form.case(request.POST), saved, form.cleaned_data["revision"])
            messages.success(request, "The case is saved. Every change request now runs it.")
            return redirect("networks:cases", network_id)
    return _form_page(visit, saved, form, request.POST)


@require_POST
def delete(request: HttpRequest, network_id: UUID, case_id: int) -> HttpResponse:
    visit = visit_to(request, network_id, Role.ENGINEER)
    cases.delete_case(visit.user, cases.case_in(visit.network, case_id), **cleaned(DeletionForm(request.POST)))
    messages.success(request, "The case is deleted.")
    return redirect("networks:cases", network_id)


def _form_page(visit: Visit, saved: SavedCase | None, form: CaseForm, data: QueryDict) -> HttpResponse:
    source = visit.value.source
    evidence = prefixed(data, EVIDENCE)
    shown = [name for name in dict.fromkeys([*evidence, data.get("add", "")]) if name in source]
    target = source.nodes.get(data.get("target", ""))
    others = sorted(
        (node for node in source if node.outcomes and node.name not in shown), key=lambda n: n.label.lower()
    )
    return visit.render(
        "cases/form",
        form=form,
        saved=saved,
        lost=saved and cases.result_on(visit.version, saved),
        findings=[(source[name], _choices(source[name], evidence.get(name, ()))) for name in shown],
        others=others,
        targets=[node for node in others if node.kind is Kind.CHANCE],
        target=target,
        outcomes=target and _outcomes(visit.value, target, evidence, data.getlist("outcomes")),
    )


def _choices(node: Node, ticked: Any) -> list[dict[str, Any]]:
    pairs = zip(node.outcomes, node.outcome_labels, strict=True)
    return [{"name": name, "label": label, "ticked": name in ticked} for name, label in pairs]


def _outcomes(network: Network, target: Node, evidence: Any, ticked: list[str]) -> list[dict[str, Any]]:
    """The target's, each with its probability today, if there is one."""
    choices = _choices(target, ticked)
    with suppress(Error):
        return [
            choice | {"now": p} for choice, p in zip(choices, distribution(network, target.name, evidence), strict=True)
        ]
    return choices


def _findings_query(case: Case | None) -> QueryDict:
    data = QueryDict(mutable=True)
    for name, outcomes in case.evidence.items() if case else ():
        data.setlist(EVIDENCE + name, list(outcomes))
    return data


def _fields_of(visit: Visit, saved: SavedCase | None) -> QueryDict:
    if saved is None:
        return QueryDict()
    case = cases.remains_of(visit.version, saved)
    data = _findings_query(case)
    data.update({"name": case.name, "target": case.target, "revision": str(saved.revision)})
    data.setlist("outcomes", list(case.outcomes))
    data["expect"] = "range" if case.range else "likeliest"
    for end, p in zip(("low", "high"), case.range or (), strict=False):
        data[end] = f"{(Decimal(repr(p)) * 100).normalize():f}"
    return data
