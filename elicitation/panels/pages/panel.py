"""The pages on which an engineer invites experts, follows their progress and pools their answers.

Each button posts to a view of its own, which calls one service.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID
from zlib import crc32

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.services.access import signed_in_user
from elicitation.assignments.models import Assignment
from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.go_ahead import NeedsGoAhead
from elicitation.changes.services.lifecycle import change_for
from elicitation.panels.pages.forms import DecisionForm, EditForm, HowToAskForm, InviteForm, RoundForm, StopForm
from elicitation.panels.pages.tolerances import TOLERANCES, LikelyTimes, WorkloadForm
from elicitation.panels.services import assignments, follow_expert, links, opinions, rounds, stop_early
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.expert_status import statuses
from elicitation.panels.services.overview import Overview
from elicitation.panels.tasks import current_overview
from groundwork import mail
from groundwork.forms import cleaned, posted, refusal_as_message, refusals_in
from groundwork.paging import requested_page
from groundwork.shown_once import show_once
from groundwork.times import moment
from groundwork.wording import counted
from networks.models import Role
from networks.services.access import has_role


@require_safe
def panel(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    change = change_for(signed_in_user(request), network_id, number)
    return _page(request, change, "panels/progress.html" if "shown" in request.GET else "panels/panel.html")


@require_safe
def given_answers(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    """Every answer so far, a page at a time, or only those that `?only=` selects."""
    change = change_for(signed_in_user(request), network_id, number)
    agreement, only = agreed(change), request.GET.get("only", opinions.Selection.ALL)
    page = requested_page(request, opinions.selected(agreement, only), 20)
    may_act = change.is_open and has_role(signed_in_user(request), network_id, Role.ENGINEER)
    context = {
        "network": change.network,
        "change": change,
        "page": page,
        "items": opinions.items(agreement, list(page)),
    }
    context |= {"selections": opinions.Selection, "only": only, "round": RoundForm()}
    context["editable"] = may_act and only == opinions.Selection.DIFFERING
    return render(request, "panels/given.html", context)


@require_safe
def likely_times(request: HttpRequest, network_id: UUID, number: int, assignment_id: int | None = None) -> HttpResponse:
    """The labels of the tolerances, for the budget, ranges and tables that are being typed into a form."""
    change = change_for(signed_in_user(request), network_id, number, Role.ENGINEER)
    assignment = None if assignment_id is None else assignments.assignment_in(change, assignment_id)
    return HttpResponse(LikelyTimes(change, assignment).labels(**WorkloadForm(request.GET).chosen()).values())


def _page(
    request: HttpRequest, change: ChangeRequest, template: str = "panels/panel.html", **shown: Any
) -> HttpResponse:
    user = signed_in_user(request)
    overview, job = current_overview(change)
    experts, nodes = statuses(change), plan_for(change, {}).working_copy.network.by_key
    sections = _sections(overview)
    asked = [status.assignment for status in experts if not (status.assignment.set_aside or status.assignment.only)]
    context = {
        "network": change.network,
        "change": change,
        "sections": request.GET.get("shown", sections),
        "is_outdated": request.GET.get("shown", sections) != sections,
        "fewest": 0 if experts else sum(cost.special for cost in plan_for(change, {}).costs),
        "overview": overview,
        "job": job,
        "experts": [
            (status, links.valid_until(expert), [nodes[key].label for key in expert.tables if key in nodes])
            for status in experts
            for expert in [status.assignment]
        ],
        "is_estimating": bool(asked) and all(expert.is_estimating for expert in asked),
        "has_begun": any(status.has_begun for status in experts),
        "own": any(status.assignment.user_id == user.pk for status in experts),
        "awaited": [status for status in experts if status.is_awaited],
        "may_act": change.is_open and has_role(user, change.network_id, Role.ENGINEER),
        "has_mail": mail.configured(),
        "invite": SimpleLazyObject(
            lambda: InviteForm(change, initial={"gaps": True} if "gaps" in request.GET else _as_before(asked))
        ),
        "stop": StopForm(),
        "round": RoundForm(),
    }
    return render(request, template, context | shown)


def _as_before(asked: list[Assignment]) -> dict[str, Any]:
    """How the last expert with all the tables is asked, since the members of a panel are mostly asked alike."""
    last = next((expert for expert in reversed(asked) if not expert.tables and not expert.user_id), None)
    if last is None or last.tolerance not in TOLERANCES:
        return {}
    return {"tolerance": last.tolerance, "budget": last.budget, "asks_ranges": last.asks_ranges}


def _sections(overview: Overview | None) -> str:
    """A checksum of the part of the page that holds forms.

    That part is not refreshed while the engineer may be typing, so the page uses this to say that it is out of date.
    """
    shown = overview.model_dump_json(include={"confirmations", "disagreements", "unknown"}) if overview else ""
    return str(crc32(shown.encode()))


def action(act: Callable[..., HttpResponse | None]) -> Callable[..., HttpResponse]:
    """Make a POST view of a function that acts on the request, or on one of its assignments.

    The view redirects to the panel's page, which shows any refusal.
    """

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, network_id: UUID, number: int, assignment_id: int | None = None) -> HttpResponse:
        change = change_for(signed_in_user(request), network_id, number, Role.ENGINEER)
        response = None
        with refusal_as_message(request):
            response = act(
                request, change if assignment_id is None else assignments.assignment_in(change, assignment_id)
            )
        return response or redirect("panels:panel", network_id, number)

    return view


@action
def invite(request: HttpRequest, change: ChangeRequest) -> HttpResponse:
    if (form := InviteForm(change, request.POST)).is_valid():
        with refusals_in(form):
            assignment = assignments.assign(signed_in_user(request), change, **form.cleaned_data)
            return _with_link(request, assignment, links.renew(signed_in_user(request), assignment, request, send=True))
    return _page(request, change, invite=form)


def _with_link(request: HttpRequest, assignment: Assignment, link: links.NewLink) -> HttpResponse:
    if links.can_mail(assignment):
        mail.report(request, assignment.email, link.mailed)
    panel = reverse("panels:panel", args=[assignment.change.network_id, assignment.change.number])
    help = f"It needs no account, and works until {moment(link.expires_at, autoescape=False)}."
    return show_once(panel, link.url, f"The link for {assignment}", help)


@action
def answer_myself(request: HttpRequest, change: ChangeRequest) -> HttpResponse:
    chosen = cleaned(HowToAskForm(change, request.POST))
    return redirect(assignments.assign_self(signed_in_user(request), change, **chosen))


@action
def renew(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    return _with_link(request, assignment, links.renew(signed_in_user(request), assignment, request, send=True))


@action
def remind(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    return _with_link(request, assignment, links.remind(signed_in_user(request), assignment, request))


@action
def revoke(request: HttpRequest, assignment: Assignment) -> None:
    links.revoke(signed_in_user(request), assignment)
    messages.success(request, f"The link for {assignment} no longer works. The answers so far still count.")


@action
def decide(request: HttpRequest, change: ChangeRequest) -> HttpResponse | None:
    decision = cleaned(DecisionForm(request.POST))
    try:
        follow_expert.decide(
            signed_in_user(request), change, **decision, accept_losses=request.POST.getlist("accept_losses")
        )
    except NeedsGoAhead as refusal:
        context = {"network": change.network, "change": change, "decision": decision, "losses": refusal.losses}
        return render(request, "panels/decide.html", context)
    return None


@action
def stop(request: HttpRequest, change: ChangeRequest) -> None:
    stop_early.stop_early(signed_in_user(request), change, **cleaned(StopForm(request.POST)))


@action
def resume(request: HttpRequest, change: ChangeRequest) -> None:
    stop_early.resume(signed_in_user(request), change)


@action
def accept_fillers(request: HttpRequest, change: ChangeRequest) -> None:
    stop_early.accept_fillers(signed_in_user(request), change, request.POST.get("questions", "").split())


@action
def second_round(request: HttpRequest, change: ChangeRequest) -> HttpResponse | None:
    questions = request.POST.get("disputed", "").split() or request.POST.getlist("question")
    if (form := RoundForm(request.POST)).is_valid():
        with refusals_in(form):
            rounds.second_round(signed_in_user(request), change, questions, **form.cleaned_data)
            asked = counted(len(set(questions)), "question")
            messages.success(
                request, f"The experts are asked {asked} again when they next open their links. Tell them."
            )
            return None
    return _page(request, change, round=form)


@action
def close_round(request: HttpRequest, change: ChangeRequest) -> None:
    rounds.close_round(signed_in_user(request), change)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, network_id: UUID, number: int, assignment_id: int) -> HttpResponse:
    change = change_for(signed_in_user(request), network_id, number, Role.ENGINEER)
    assignment = assignments.assignment_in(change, assignment_id)
    form = EditForm(assignment, posted(request))
    if form.is_valid():
        with refusals_in(form):
            assignments.edit_assignment(signed_in_user(request), assignment, **form.cleaned_data)
            if "email" in form.changed_data and assignment.mailed_at:
                messages.info(request, "The links that went to the old address no longer work. Make a new link.")
            return redirect("panels:panel", network_id, number)
    context = {"network": change.network, "change": change, "assignment": assignment, "form": form}
    return render(request, "panels/assignment.html", context | {"valid_until": links.valid_until(assignment)})
