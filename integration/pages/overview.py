"""The Constraints tab: those that are accepted, those that the user has entered, and what checking them found."""

import json
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.services.access import signed_in_user
from groundwork.forms import refusal_as_message
from groundwork.paging import requested_page
from groundwork.wording import quoted
from integration import tasks
from integration.core.methods import METHODS
from integration.pages.cross_table import CrossTable
from integration.pages.destinations import EnteredByUser
from integration.pages.entry import named_job
from integration.services.compromises import accept_compromise
from integration.services.entered_constraints import as_stated, discard, entered_by, fingerprint
from networks.models import Constraint, Role
from networks.services.access import has_role, network_for
from networks.services.load_version import load

KINDS = {kind.name: kind for kind in (tasks.CHECK, tasks.COMPARE)}


@require_safe
def show_constraints(request: HttpRequest, network_id: UUID) -> HttpResponse:
    user = signed_in_user(request)
    network = network_for(user, network_id)
    value = load(network.latest)
    page = requested_page(request, value.constraints, 20)
    accepted = [
        (found, CrossTable.of(value, found), json.dumps([{"op": "retire_constraint", "name": found.name}]))
        for found in page
    ]
    context: dict[str, Any] = {"network": network, "value": value, "method": METHODS.get(value.method)}
    context |= {"has_nodes": bool(value.nodes), "added_nodes": len(value.observed), "page": page, "accepted": accepted}
    if has_role(user, network_id, Role.ENGINEER):
        entered = entered_by(user, network)
        stated = as_stated(network, entered)
        tables = (
            CrossTable.of(value, e.constraint) if e.constraint else CrossTable.of_json(e.last_json) for e in entered
        )
        context |= {name: tasks.latest(kind, user, network, stated) for name, kind in KINDS.items()}
        context |= {
            "is_engineer": True,
            "entered": list(zip(entered, tables, strict=True)),
            "stated": stated,
            "shown": fingerprint(entered),
            "methods": METHODS.values(),
        }
    return render(request, "integration/constraints.html", context)


@require_POST
def start_job(request: HttpRequest, network_id: UUID, kind: str) -> HttpResponse:
    to = EnteredByUser(request, network_id)
    with refusal_as_message(request):
        tasks.start(KINDS[kind], to.user, to.network, as_stated(to.network, to.own))
        return redirect(f"{to.home}#{kind}")
    return redirect(to.home)


@require_POST
def discard_entered(request: HttpRequest, network_id: UUID, id: int) -> HttpResponse:
    to = EnteredByUser(request, network_id)
    if id in (found.id for found in to.own):
        with refusal_as_message(request):
            discard(to.user, to.network, [id])
            to.start_check()
    elif Constraint.objects.filter(pk=id).exists():  # It is somebody else's.
        raise Http404
    else:
        messages.error(request, "That constraint had already been edited, discarded or proposed.")
    return redirect(to.home)


@require_POST
def accept(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """Accept the compromise that the page showed, and say what became of each table."""
    to = EnteredByUser(request, network_id)
    with refusal_as_message(request):
        changed = accept_compromise(to.user, to.network, named_job(to))
        if softened := [found["name"] for found in changed if not found["dropped"]]:
            messages.success(request, f"Softened: {quoted(softened)}. Review will show the stated numbers too.")
        if dropped := [found["name"] for found in changed if found["dropped"]]:
            messages.warning(request, f"Dropped, since the network rules out all that is stated: {quoted(dropped)}.")
        to.start_check()
    return redirect(to.home)
