"""Finding change requests, and the first step of each: what it changes and what that will cost."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import acting
from elicitation.changes.editing import edit_change, require_author, withdraw
from elicitation.changes.models import OPEN, ChangeRequest, Status
from elicitation.changes.plans import plan_on
from elicitation.changes.services import change_for, listed_changes
from elicitation.drafting.composing import OpeningForm
from elicitation.drafting.cost import estimate
from elicitation.drafting.inbox import inbox
from elicitation.drafting.rebasing import RebaseConflict, rebase_change, rebased
from elicitation.review.status import RequestStatus, statuses_of
from groundwork.errors import Error
from groundwork.forms import Serial, refusals_in
from groundwork.limits import NAME_LENGTH
from groundwork.paging import requested_page
from networks.models import Role
from networks.services.access import has_role, network_for


class RevisionForm(forms.Form):
    revision = Serial(widget=forms.HiddenInput)


class EditForm(RevisionForm, OpeningForm):
    title = forms.CharField(max_length=NAME_LENGTH)


class RebaseForm(forms.Form):
    overrule = forms.BooleanField(required=False)
    onto = forms.IntegerField(required=False)


@require_safe
def show_inbox(request: HttpRequest) -> HttpResponse:
    page = requested_page(request, inbox(acting(request)), 100)
    return render(request, "changes/inbox.html", {"page": page})


@require_safe
def list_changes(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network, closed = network_for(acting(request), network_id), "closed" in request.GET
    changes = listed_changes().filter(network=network)
    page = requested_page(request, changes.exclude(status__in=OPEN) if closed else changes.filter(status__in=OPEN))
    context = {"network": network, "closed": closed, "page": page, "statuses": statuses_of(page)}
    return render(
        request, "changes/list.html", context | {"is_engineer": has_role(acting(request), network_id, Role.ENGINEER)}
    )


@require_http_methods(["GET", "HEAD", "POST"])
def show_change(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    change = change_for(acting(request), network_id, number)
    form = EditForm(initial=vars(change))
    if request.method == "POST":
        require_author(acting(request), change)
        if (form := EditForm(request.POST)).is_valid():
            with refusals_in(form):
                edit_change(acting(request), change, **form.cleaned_data)
                return redirect(change)
    plan = plan_on(change.base, change.operations)
    context = _context(request, change) | {"form": form, "status": RequestStatus(change), "cost": estimate(plan)}
    page = requested_page(request, list(enumerate(plan.operations)))
    return render(request, "changes/detail.html", context | {"page": page})


@require_POST
def remove_operation(request: HttpRequest, network_id: UUID, number: int, index: int) -> HttpResponse:
    change = change_for(acting(request), network_id, number, Role.ENGINEER)
    if not (form := RevisionForm(request.POST)).is_valid() or index >= len(change.operations):
        raise Http404
    try:
        rest = change.operations[:index] + change.operations[index + 1 :]
        edit_change(acting(request), change, form.cleaned_data["revision"], operations=rest)
    except Error as error:
        messages.error(request, f"That operation was not taken out. {error}")
    return redirect(change)


@require_POST
def withdraw_change(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    change = change_for(acting(request), network_id, number, Role.ENGINEER)
    withdraw(acting(request), change)
    return redirect(change)


@require_http_methods(["GET", "HEAD", "POST"])
def rebase(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    """Rebases at once where nothing conflicts, and otherwise shows what does."""
    change = change_for(acting(request), network_id, number, Role.ENGINEER)
    step = "review:detail" if change.status == Status.IN_REVIEW else "changes:detail"
    if request.method == "POST" and (form := RebaseForm(request.POST)).is_valid():
        try:
            rebase_change(acting(request), change, **form.cleaned_data)
        except RebaseConflict:
            return redirect("changes:rebase", network_id, number)
        messages.success(
            request, f"Rebased onto version {change.base.number}. Every answer that still applies is kept."
        )
    if not change.is_behind:
        return redirect(step, network_id, number)
    return render(request, "changes/rebase.html", _context(request, change) | {"found": rebased(change)})


def _context(request: HttpRequest, change: ChangeRequest) -> dict[str, Any]:
    may_act = change.is_open and has_role(acting(request), change.network_id, Role.ENGINEER)
    may_edit = may_act and request.user.pk == change.author_id
    return {"network": change.network, "change": change, "may_act": may_act, "may_edit": may_edit}
