"""The pages for a network's versions: their list, comparing two, tracing a row, reverting, and ranking arcs."""

import json
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.services.access import signed_in_user
from elicitation.history.services import revert_version
from elicitation.history.services.analyses import NEEDLESS_ARCS, consequences_between
from elicitation.history.services.trace_entries import trace
from elicitation.review.services.comparison import compare
from groundwork.errors import Error
from groundwork.forms import Serial, refusal_as_message
from groundwork.paging import requested_page
from jobs.models import Job
from networks.models import Role
from networks.services.access import has_role, network_for, version_of
from networks.services.load_version import load


class Compared(forms.Form):
    before, after = Serial(), Serial()


class WhichRow(forms.Form):
    node = forms.CharField(strip=False)
    row, version = Serial(min_value=0), Serial(required=False)


def _asked(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Http404
    return form.cleaned_data


@require_safe
def list_versions(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network = network_for(signed_in_user(request), network_id)
    versions = network.versions.filter(number__isnull=False).select_related("author", "change").order_by("-number")
    page = requested_page(request, versions.defer("import_report", "change__operations"), 30)
    is_engineer = has_role(signed_in_user(request), network_id, Role.ENGINEER)
    return render(request, "history/list.html", {"network": network, "page": page, "is_engineer": is_engineer})


@require_safe
def compare_versions(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network, asked = network_for(signed_in_user(request), network_id), _asked(Compared(request.GET))
    comparison = compare(version_of(network, asked["before"]), version_of(network, asked["after"]))
    found = consequences_between(comparison.before, comparison.after)
    context = {"network": network, "comparison": comparison, "job" if isinstance(found, Job) else "found": found}
    is_engineer = has_role(signed_in_user(request), network_id, Role.ENGINEER)
    return render(request, "history/compare.html", context | {"is_engineer": is_engineer})


@require_safe
def show_entry(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network, asked = network_for(signed_in_user(request), network_id), _asked(WhichRow(request.GET))
    version = version_of(network, asked["version"])
    found, value = trace(version, asked["node"], asked["row"]), load(version)
    row = {"node": value[found.node], "given": value.given_labels(found.node, asked["row"])}
    return render(request, "history/entry.html", {"network": network, "version": version, "trace": found, **row})


@require_POST
def revert(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    network = network_for(signed_in_user(request), network_id, Role.ENGINEER)
    with refusal_as_message(request):
        return redirect(revert_version.revert(signed_in_user(request), version_of(network, number)))
    return redirect("history:list", network_id)


@require_POST
def restore(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    network = network_for(signed_in_user(request), network_id, Role.ENGINEER)
    with refusal_as_message(request):
        return redirect(revert_version.restore(signed_in_user(request), version_of(network, number)))
    return redirect("history:list", network_id)


@require_safe
def list_arcs(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network = network_for(signed_in_user(request), network_id)
    context: dict[str, Any] = {
        "network": network,
        "is_engineer": has_role(signed_in_user(request), network_id, Role.ENGINEER),
    }
    try:
        arcs = NEEDLESS_ARCS.run(network.latest)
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
