import json
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import acting
from elicitation.history import reverting
from elicitation.history.analyses import arcs_or_job, consequences_or_job
from elicitation.history.returning import return_file, start_return
from elicitation.history.tracing import trace
from elicitation.review.comparison import compare
from groundwork.errors import Error
from groundwork.forms import Serial, refusals_in
from groundwork.paging import requested_page
from jobs.models import Job
from networks.models import Network, Role
from networks.services.access import has_role, network_for, version_of
from networks.services.loading import load
from networks.services.uploads import is_quick


class Compared(forms.Form):
    before, after = Serial(), Serial()


class WhichRow(forms.Form):
    node = forms.CharField(strip=False)
    row, version = Serial(min_value=0), Serial(required=False)


class ReturnForm(forms.Form):
    file = forms.FileField(label="The edited file", help_text="In any supported format, gzipped or not.")
    number = forms.TypedChoiceField(label="The version that it came from", coerce=int, empty_value=None, required=False)

    def __init__(self, network: Network, *data: Any) -> None:
        super().__init__(*data)
        versions = network.versions.filter(number__isnull=False).order_by("-number").values_list("number", "message")
        choices = [("", "As the file records"), *((number, f"{number}: {message}") for number, message in versions)]
        self.fields["number"].choices = choices  # type: ignore[attr-defined]


def _asked(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Http404
    return form.cleaned_data


@require_safe
def list_versions(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network = network_for(acting(request), network_id)
    versions = network.versions.filter(number__isnull=False).select_related("author", "change").order_by("-number")
    page = requested_page(request, versions.defer("import_report", "change__operations"), 30)
    is_engineer = has_role(acting(request), network_id, Role.ENGINEER)
    return render(request, "history/list.html", {"network": network, "page": page, "is_engineer": is_engineer})


@require_safe
def compare_versions(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network, asked = network_for(acting(request), network_id), _asked(Compared(request.GET))
    comparison = compare(version_of(network, asked["before"]), version_of(network, asked["after"]))
    found = consequences_or_job(comparison)
    context = {"network": network, "comparison": comparison, "job" if isinstance(found, Job) else "found": found}
    return render(request, "history/compare.html", context)


@require_safe
def show_entry(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network, asked = network_for(acting(request), network_id), _asked(WhichRow(request.GET))
    version = version_of(network, asked["version"])
    found, value = trace(version, asked["node"], asked["row"]), load(version)
    row = {"node": value[found.node], "given": value.given_labels(found.node, asked["row"])}
    return render(request, "history/entry.html", {"network": network, "version": version, "trace": found, **row})


@require_POST
def revert(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    network = network_for(acting(request), network_id, Role.ENGINEER)
    return redirect(reverting.revert(acting(request), version_of(network, number)))


@require_POST
def restore(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    network = network_for(acting(request), network_id, Role.ENGINEER)
    return redirect(reverting.restore(acting(request), version_of(network, number)))


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """The form posts by htmx and only the outcome is swapped, so the file stays chosen if a question comes back."""
    network = network_for(acting(request), network_id, Role.ENGINEER)
    context: dict[str, Any] = {"network": network, "untouched": "untouched" in request.GET}
    if request.method != "POST":
        return render(request, "history/upload.html", context | {"form": ReturnForm(network)})
    if (form := ReturnForm(network, request.POST, request.FILES)).is_valid():
        file = form.cleaned_data["file"]
        arguments = (acting(request), network, data := file.read(), file.name, form.cleaned_data["number"])
        with refusals_in(form):
            if not is_quick(data):
                context["job"] = start_return(*arguments)
            elif change := return_file(*arguments):
                return HttpResponseClientRedirect(change.get_absolute_url())
            else:
                context["untouched"] = True
    return render(request, "history/uploaded.html", context | {"form": form})


@require_safe
def list_arcs(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network = network_for(acting(request), network_id)
    context: dict[str, Any] = {"network": network, "is_engineer": has_role(acting(request), network_id, Role.ENGINEER)}
    try:
        arcs = arcs_or_job(network.latest)
    except Error as error:
        return render(request, "history/arcs.html", context | {"refusal": error})
    if isinstance(arcs, Job):
        return render(request, "history/arcs.html", context | {"job": arcs})
    page = requested_page(request, arcs)
    value = load(network.latest)
    rows = [
        (
            arc,
            value[arc.parent],
            value[arc.child],
            json.dumps([{"op": "remove_arc", "parent": arc.parent, "child": arc.child}]),
        )
        for arc in page
    ]
    return render(request, "history/arcs.html", context | {"page": page, "rows": rows})
