"""The constraints page: those that are accepted, those that the user has entered, and what checking them found."""

import json
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.access import acting
from groundwork.errors import Stale, TooLarge
from groundwork.paging import requested_page
from integration import tasks
from integration.core.methods import METHODS
from integration.entered import as_stated, discard, enter, entered_by, stated_by
from integration.grid import Grid
from networks.core.constraint_json import read_constraints
from networks.models import Network, Role
from networks.services.access import has_role, network_for
from networks.services.loading import load

KINDS = {kind.name: kind for kind in (tasks.CHECK, tasks.COMPARE)}


@require_safe
def show_constraints(request: HttpRequest, network_id: UUID) -> HttpResponse:
    user = acting(request)
    network = network_for(user, network_id)
    value = load(network.latest)
    accepted = [
        (Grid(value, found), json.dumps([{"op": "retire_constraint", "name": found.name}]))
        for found in value.constraints
    ]
    context: dict[str, Any] = {"network": network, "value": value, "method": METHODS.get(value.method)}
    context |= {"has_nodes": bool(value.nodes), "added_nodes": len(value.observed)}
    context["page"] = requested_page(request, accepted, 20)
    if has_role(user, network_id, Role.ENGINEER):
        entered = entered_by(user, network)
        stated = as_stated(network, entered)
        context |= {name: tasks.latest(kind, user, network, stated) for name, kind in KINDS.items()}
        context |= {
            "is_engineer": True,
            "entered": [(found, found.constraint and Grid(value, found.constraint)) for found in entered],
            "stated": stated,
            "methods": METHODS.values(),
        }
    return render(request, "integration/constraints.html", context)


@require_POST
def run(request: HttpRequest, network_id: UUID, kind: str) -> HttpResponse:
    network = network_for(acting(request), network_id, Role.ENGINEER)
    tasks.start(KINDS[kind], acting(request), network, stated_by(acting(request), network))
    return redirect(reverse("integration:constraints", args=[network_id]) + f"#{kind}")


@require_POST
def discard_entered(request: HttpRequest, network_id: UUID, id: int) -> HttpResponse:
    network = network_for(acting(request), network_id, Role.ENGINEER)
    if id not in (found.id for found in entered_by(acting(request), network)):
        raise Http404
    discard(acting(request), network, [id])
    return checking(request, network)


@require_POST
def accept_compromise(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """The softened tables take the place of the entered ones. They still go through review."""
    user = acting(request)
    network = network_for(user, network_id, Role.ENGINEER)
    job = tasks.latest(tasks.CHECK, user, network, stated_by(user, network))
    if not (job and job.result and (offered := job.result["compromise"])):
        raise Stale("The constraints or the network have changed since this compromise was offered. Check them again.")
    softened = {found["name"] for found in offered["softened"]}
    kept = read_constraints(
        load(network.latest), [found for found in offered["constraints"] if found["name"] in softened]
    )
    enter(user, network, kept, [found.id for found in entered_by(user, network) if found.name in softened])
    messages.success(request, "The softened tables have taken the place of the stated ones.")
    return checking(request, network)


def checking(request: HttpRequest, network: Network) -> HttpResponse:
    """Back to the constraints page, where a check of whatever is entered now is already under way."""
    if stated := stated_by(acting(request), network):
        with suppress(TooLarge):  # The user has too many jobs running, and the page has a button for later.
            tasks.start(tasks.CHECK, acting(request), network, stated)
    return redirect("integration:constraints", network.pk)
