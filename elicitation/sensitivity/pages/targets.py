"""The page on which a network's targets are chosen. With `?change=`, it offers the nodes as a request leaves them."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from elicitation.changes.services.lifecycle import change_for
from elicitation.sensitivity.services.target_choice import nodes_on_offer
from groundwork.errors import Error
from groundwork.forms import Serial, cleaned, refusal_as_message
from networks.core.network import Network
from networks.core.node import Kind
from networks.models import Role
from networks.pages.visits import Visit, visit_to
from networks.services.access import version_of
from networks.services.load_version import load
from networks.services.targets import set_targets, targets_of


class Scope(forms.Form):
    change = Serial(required=False)


class TargetEdit(forms.Form):
    """One step, so that it can be applied to whatever the targets have become since the page was drawn."""

    step = forms.ChoiceField(choices=[(step, step) for step in ("add", "first", "remove")])
    node = forms.CharField(strip=False)
    version = Serial(required=False, help_text="The version whose name for the node that is.")


@require_http_methods(["GET", "HEAD", "POST"])
def edit_targets(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.ENGINEER if request.method == "POST" else Role.VIEWER)
    number = cleaned(Scope(request.GET))["change"]
    change = change_for(visit.user, network_id, number) if number else None
    value = nodes_on_offer(visit.network, change)
    if request.method == "POST":
        with refusal_as_message(request):
            _apply(visit, value, **cleaned(TargetEdit(request.POST)))
        return redirect(reverse("sensitivity:targets", args=[network_id]) + f"?change={number}" * bool(change))
    names = targets_of(visit.network, value)
    others = [node for node in value.source if node.kind is Kind.CHANCE and node.name not in names]
    context = {
        "visit": visit,
        "network": visit.network,
        "change": change,
        "targets": [value[name] for name in names],
        "others": sorted(others, key=lambda node: node.label.lower()),
        "suggested": value.source.nodes.get(request.GET.get("add", "")),
    }
    return render(request, "sensitivity/targets.html", context)


def _apply(visit: Visit, value: Network, step: str, node: str, version: int | None) -> None:
    network = visit.network
    seen = load(version_of(network, version)) if version else value
    if not (found := value.source.by_key.get(seen[node].key)):
        raise Error(f'The latest version has no node "{node}".')
    others = [name for name in targets_of(network, value) if name != found.name]
    names = {"add": [*others, found.name], "first": [found.name, *others], "remove": others}[step]
    set_targets(visit.user, network, names, network.revision, value)
