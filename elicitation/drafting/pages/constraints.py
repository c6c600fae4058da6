"""The pages for a change request's constraints: "Fit and review", and editing them and their method afterwards."""

import json
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID
from zlib import crc32

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from accounts.models import User
from accounts.services.access import signed_in_user
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.lifecycle import change_for
from elicitation.changes.services.open_change import require_author
from elicitation.drafting.services.offered_arcs import open_with_arcs, revise_with_arcs
from elicitation.drafting.services.request_constraints import (
    READ_SHEET,
    drafted,
    integrate_entered,
    put_constraints,
    stated_in,
    take_out,
)
from elicitation.drafting.services.revise_change import require_revision, revise_change
from elicitation.review.services.propose_change import NotReady, propose
from groundwork.errors import TooLarge
from groundwork.forms import Serial, cleaned, refusal_as_message
from groundwork.paging import requested_page
from integration.core.methods import METHODS
from integration.pages.cross_table import CrossTable
from integration.pages.destinations import Destination
from integration.services.entered_constraints import Entered
from networks.core.constraint import Constraint
from networks.models import Role
from networks.services.access import network_for, require

METHOD_CHOICES = [(name, name) for name in METHODS]


class IntegrationForm(forms.Form):
    method = forms.ChoiceField(choices=METHOD_CHOICES)
    into = Serial(required=False)
    shown = forms.CharField(required=False)


class OfferForm(forms.Form):
    """Which offer of arcs is taken, and what made it: the check with this id, or the proposal with this digest."""

    offer = forms.IntegerField(min_value=0)
    shown = forms.CharField()


class ButtonsForm(forms.Form):
    """Each button of a request's constraints page sends the revision and one of the other fields."""

    revision = Serial()
    method = forms.ChoiceField(choices=METHOD_CHOICES, required=False)
    remove = forms.CharField(required=False, strip=False)
    retire = forms.CharField(required=False, strip=False)


class InRequest(Destination):
    """Puts constraints into one of the user's own change requests."""

    button, sheet_job = "Save in the request", READ_SHEET

    def __init__(self, request: HttpRequest, network_id: UUID, number: int) -> None:
        super().__init__(request)
        self.change = change = change_for(self.user, network_id, number)
        require_author(self.user, change)
        self.network, self.value = change.network, drafted(change)
        self.home = reverse("changes:constraints", args=[network_id, number])
        self.sheet_arguments = {"change": change.pk}
        held = {found.name: found for found in self.value.constraints}
        self.own = [
            Entered(crc32(json.dumps(found, sort_keys=True).encode()), found, held[found["name"]])
            for found in stated_in(change.operations)
            if found["name"] in held
        ]

    def put(self, constraints: Sequence[Constraint], replacing: Sequence[Entered]) -> None:
        put_constraints(self.user, self.change, constraints, [found.name for found in replacing])


@require_POST
def integrate(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """Move the user's entered constraints into a request, perhaps with offered arcs. A new one goes to review."""
    network = network_for(user := signed_in_user(request), network_id, Role.ENGINEER)
    with refusal_as_message(request):
        if "offer" in request.POST:
            return _to_review(user, open_with_arcs(user, network, **cleaned(OfferForm(request.POST))))
        sent = cleaned(IntegrationForm(request.POST))
        into = change_for(user, network_id, sent["into"]) if sent["into"] else None
        change = integrate_entered(user, network, sent["method"], into, sent["shown"])
        return redirect("changes:constraints", network_id, change.number) if into else _to_review(user, change)
    return redirect("integration:constraints", network_id)


@require_POST
def take_arcs(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    """Take arcs that a request's review offered, and send the result to review."""
    change = change_for(user := signed_in_user(request), network_id, number)
    require(user, network_id, Role.ENGINEER)
    with refusal_as_message(request):
        return _to_review(user, revise_with_arcs(user, change, **cleaned(OfferForm(request.POST))))
    return redirect("review:detail", network_id, number)


@require_http_methods(["GET", "HEAD", "POST"])
def show_constraints(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    """List the constraints that the request would leave the network with, its own first."""
    to = InRequest(request, network_id, number)
    if request.method == "POST":
        with refusal_as_message(request):
            return _act(to, **cleaned(ButtonsForm(request.POST)))
        return redirect(to.home)
    own = {found.name for found in to.own}
    page = requested_page(request, sorted(to.value.constraints, key=lambda found: found.name not in own), 20)
    tables = [(found, CrossTable.of(to.value, found), found.name in own) for found in page]
    methods = {"methods": METHODS.values(), "method": to.value.method}
    return to.render("in_request", change=to.change, page=page, tables=tables, **methods)


def _act(to: InRequest, revision: int, method: str, remove: str, retire: str) -> HttpResponse:
    require_revision(to.change, revision)
    if remove:
        take_out(to.user, to.change, remove, revision)
        messages.success(to.request, f'"{remove}" is out of the request, and back on the Constraints tab.')
    elif retire:
        operations = [*to.change.operations, {"op": "retire_constraint", "name": retire}]
        revise_change(to.user, to.change, revision, operations=operations)
    else:
        if method != to.value.method:
            put_constraints(to.user, to.change, method=method, revision=revision)
        return _to_review(to.user, to.change)
    return redirect(to.home)


def _to_review(user: User, change: ChangeRequest) -> HttpResponse:
    with suppress(NotReady, TooLarge):  # The review page says what is missing, or offers to send it again.
        propose(user, change)
    return redirect("review:detail", change.network_id, change.number)
