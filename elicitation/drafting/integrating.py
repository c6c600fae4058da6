"""Constraints on their way into a change request."""

from contextlib import suppress
from uuid import UUID

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import acting
from elicitation.changes.editing import open_change
from elicitation.changes.services import change_for
from elicitation.drafting.revising import revise_change
from elicitation.review.proposing import propose
from groundwork.errors import TooLarge
from groundwork.forms import Serial, cleaned
from groundwork.wording import quoted
from integration.core.methods import METHODS
from integration.entered import take_entered
from networks.models import Role
from networks.services.access import network_for


class IntegrationForm(forms.Form):
    method = forms.ChoiceField(choices=[(name, name) for name in METHODS])
    into = Serial(required=False)


@require_POST
def integrate(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """Moves the constraints that the user has entered into a request, which goes to review if it asks nothing."""
    user = acting(request)
    network = network_for(user, network_id, Role.ENGINEER)
    sent = cleaned(IntegrationForm(request.POST))
    with transaction.atomic():
        stated = take_entered(user, network)
        operation = {"op": "integrate", "constraints": stated, "method": sent["method"]}
        if sent["into"]:
            change = change_for(user, network_id, sent["into"])
            revise_change(user, change, change.revision, operations=[*change.operations, operation])
            return redirect(change)
        title = f"Integrate {quoted(found['name'] for found in stated)}" if stated else ""
        change = open_change(user, network, title, [operation])
    with suppress(TooLarge):  # The user has too many jobs running. The review page offers to send it again.
        propose(user, change)
    return redirect("review:detail", network_id, change.number)


pages = [path("networks/<uuid:network_id>/changes/integrate/", integrate, name="integrate")]
