"""The engineer's page about the answers. Each of its buttons posts to a view of its own, which calls one service."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID
from zlib import crc32

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.access import acting
from elicitation.answering import assignments, links, rounds, stances, stopping
from elicitation.answering.models import Assignment
from elicitation.answering.overview import Overview
from elicitation.answering.plans import plan_for
from elicitation.answering.tasks import current_overview
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services import change_for
from groundwork import limits, mail
from groundwork.errors import Error
from groundwork.forms import Serial, cleaned, posted, refusals_in
from networks.core.figures import percent_text
from networks.models import Role
from networks.services.access import has_role

TOLERANCES = (0.001, stopping.DEFAULT_TOLERANCE, 0.02, 0.05, 0.1)


class ShareForm(forms.Form):
    tables = forms.MultipleChoiceField(
        label="Only these tables",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to ask about all.",
    )
    weight = forms.FloatField(initial=1, help_text="Answers are averaged with these weights.")

    def __init__(self, change: ChangeRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        tables = [(name, sheet.node.label) for name, sheet in plan_for(change, {}).sheets.items()]
        self.fields["tables"].choices = tables  # type: ignore[attr-defined]


class InviteForm(ShareForm):
    name = forms.CharField(label="Expert's name", max_length=limits.NAME_LENGTH)
    email = forms.EmailField(
        max_length=254, required=False, help_text="The link is mailed here, and a reminder after a week and after two."
    )
    gaps = forms.BooleanField(label="Ask only what the others did not know", required=False)


class EditForm(ShareForm):
    set_aside = forms.BooleanField(label="Set these answers aside: keep them, but do not use them", required=False)
    revision = Serial(widget=forms.HiddenInput)


class StopForm(forms.Form):
    tolerance = forms.TypedChoiceField(
        label="Every bound must be within",
        choices=[(tolerance, percent_text(tolerance)) for tolerance in TOLERANCES],
        coerce=float,
        initial=stopping.DEFAULT_TOLERANCE,
    )


class DecisionForm(forms.Form):
    table = forms.CharField(strip=False)
    follow = forms.IntegerField(required=False)


class RoundForm(forms.Form):
    comment = forms.CharField(label="A note to the experts", required=False, max_length=limits.COMMENT_LENGTH)


@require_safe
def panel(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    change = change_for(acting(request), network_id, number)
    return _page(request, change, "answering/progress.html" if "shown" in request.GET else "answering/panel.html")


def _page(
    request: HttpRequest, change: ChangeRequest, template: str = "answering/panel.html", **shown: Any
) -> HttpResponse:
    user = acting(request)
    overview, job = current_overview(change)
    experts, nodes = list(assignments.assignments_of(change)), plan_for(change, {}).draft.network.by_key
    sections = _sections(overview)
    context = {
        "network": change.network,
        "change": change,
        "sections": request.GET.get("shown", sections),
        "is_outdated": request.GET.get("shown", sections) != sections,
        "fewest": 0 if experts else sum(cost.special for cost in plan_for(change, {}).costs),
        "overview": overview,
        "job": job,
        "experts": [
            (expert, links.valid_until(expert), [nodes[key].label for key in expert.tables if key in nodes])
            for expert in experts
        ],
        "own": next((expert for expert in experts if expert.user_id == user.pk), None),
        "unfinished": [expert.name for expert in experts if not (expert.submitted_at or expert.set_aside)],
        "may_act": change.is_open and has_role(user, change.network_id, Role.ENGINEER),
        "has_mail": mail.configured(),
        "invite": InviteForm(change, initial={"gaps": "gaps" in request.GET}),
        "stop": StopForm(),
        "round": RoundForm(),
    }
    return render(request, template, context | shown)


def _sections(overview: Overview | None) -> str:
    """Changes with the part of the page that holds forms, which is not refreshed under the engineer's hands."""
    shown = overview.model_dump_json(include={"confirmations", "disagreements", "unknown"}) if overview else ""
    return str(crc32(shown.encode()))


def action(act: Callable[..., HttpResponse | None]) -> Callable[..., HttpResponse]:
    """A button for the request, or for one assignment. It leads back to the page, which shows any refusal."""

    @require_POST
    @never_cache
    @wraps(act)
    def view(request: HttpRequest, network_id: UUID, number: int, assignment_id: int | None = None) -> HttpResponse:
        change = change_for(acting(request), network_id, number, Role.ENGINEER)
        try:
            response = act(
                request, change if assignment_id is None else assignments.assignment_in(change, assignment_id)
            )
        except Error as error:
            messages.error(request, str(error))
            response = None
        return response or redirect("answering:panel", network_id, number)

    return view


@action
def invite(request: HttpRequest, change: ChangeRequest) -> HttpResponse:
    if (form := InviteForm(change, request.POST)).is_valid():
        with refusals_in(form):
            assignment = assignments.assign(acting(request), change, **form.cleaned_data)
            return _with_link(request, assignment, links.renew(acting(request), assignment, request, send=True))
    return _page(request, change, invite=form)


def _with_link(request: HttpRequest, assignment: Assignment, link: links.NewLink) -> HttpResponse:
    """Not a redirect: the secret would have to be stored to outlast one."""
    return _page(request, assignment.change, link=link, linked=assignment)


@action
def answer_myself(request: HttpRequest, change: ChangeRequest) -> HttpResponse:
    return redirect(assignments.assign_self(acting(request), change))


@action
def renew(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    return _with_link(request, assignment, links.renew(acting(request), assignment, request, send=True))


@action
def remind(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    return _with_link(request, assignment, links.remind(acting(request), assignment, request))


@action
def revoke(request: HttpRequest, assignment: Assignment) -> None:
    links.revoke(acting(request), assignment)
    messages.success(request, f"The link for {assignment} no longer works. The answers so far still count.")


@action
def decide(request: HttpRequest, change: ChangeRequest) -> None:
    stances.decide(acting(request), change, **cleaned(DecisionForm(request.POST)))


@action
def stop(request: HttpRequest, change: ChangeRequest) -> None:
    stopping.stop_early(acting(request), change, **cleaned(StopForm(request.POST)))


@action
def resume(request: HttpRequest, change: ChangeRequest) -> None:
    stopping.resume(acting(request), change)


@action
def accept_fillers(request: HttpRequest, change: ChangeRequest) -> None:
    stopping.accept_fillers(acting(request), change, request.POST.getlist("question"))


@action
def second_round(request: HttpRequest, change: ChangeRequest) -> None:
    rounds.second_round(acting(request), change, request.POST.getlist("question"), **cleaned(RoundForm(request.POST)))
    messages.success(request, "The experts are asked again when they next open their links. Let them know.")


@action
def close_round(request: HttpRequest, change: ChangeRequest) -> None:
    rounds.close_round(acting(request), change)


def edit(request: HttpRequest, network_id: UUID, number: int, assignment_id: int) -> HttpResponse:
    change = change_for(acting(request), network_id, number, Role.ENGINEER)
    assignment = assignments.assignment_in(change, assignment_id)
    form = EditForm(change, posted(request), initial=vars(assignment) | {"tables": assignments.table_names(assignment)})
    if form.is_valid():
        with refusals_in(form):
            assignments.edit_assignment(acting(request), assignment, **form.cleaned_data)
            return redirect("answering:panel", network_id, number)
    context = {"network": change.network, "change": change, "assignment": assignment, "form": form}
    return render(request, "answering/assignment.html", context | {"valid_until": links.valid_until(assignment)})
