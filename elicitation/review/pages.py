from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import acting
from accounts.models import User
from elicitation.answering.tasks import current_overview
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.services import change_for
from elicitation.review import decisions, proposing
from elicitation.review.comparison import Comparison, compare, if_answered, proposed_by
from elicitation.review.forms import DecisionForm
from elicitation.review.merging import merge
from elicitation.review.presenting import TablePage
from elicitation.review.standing import Standing
from groundwork import limits
from groundwork.errors import Error
from groundwork.forms import cleaned
from groundwork.refusals import refusal_for
from networks.models import Role
from networks.services.access import network_for, version_of


@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = acting(request)
    if request.method != "POST":
        return render(request, "review/detail.html", _page(user, change_for(user, network_id, number)))
    change, form = change_for(user, network_id, number, Role.ENGINEER), DecisionForm(request.POST)
    try:
        anchor = _decide(request, change, **cleaned(form))
    except Error as error:
        page = _page(user, change_for(user, network_id, number)) | {"refusal": error, "typed": form.cleaned_data}
        return render(request, "review/detail.html", page, status=refusal_for(error).status)
    return redirect(request.path + anchor)


def _decide(request: HttpRequest, change: ChangeRequest, act: str, digest: str, comment: str, **rest: Any) -> str:
    """Returns the place on the page to come back to."""
    user = acting(request)
    match act:
        case "comment":
            decisions.add_comment(user, change, comment)
            return "#discussion"
        case "approve":
            decisions.approve(user, change, digest, rest["acknowledged"], comment)
        case "request_changes":
            decisions.request_changes(user, change, digest, comment, rest["rows"])
        case "waive":
            decisions.waive(user, change, digest, rest["case"], comment)
        case "reject":
            decisions.reject(user, change, comment)
        case "merge":
            version = merge(user, change, digest, rest["acknowledged"])
            messages.success(request, f"Merged. The network is now at version {version.number}.")
    return ""


def _page(user: User, change: ChangeRequest) -> dict[str, Any]:
    standing, answered_in = Standing(change), if_answered(change)
    overview, is_pending = current_overview(change) if answered_in and standing.review else (None, None)
    codes = {blocker.code for blocker in standing.blockers}
    may_act = change.is_open and user.pk in standing.engineers
    may_decide = may_act and standing.review is not None
    is_approvable = change.status == Status.IN_REVIEW and user.pk != change.author_id and "no_change" not in codes
    may_merge = may_decide and codes <= {"acknowledgement"}
    return {
        "network": change.network,
        "change": change,
        "standing": standing,
        "job": standing.job,
        "found": standing.findings,
        "comparison": proposed_by(change) if standing.review else None,
        "cases": [(case, standing.waiver(case)) for case in sorted(standing.cases, key=lambda c: c.after.passed)],
        "all_cases_pass": all(case.after.passed for case in standing.cases),
        "answered_in": answered_in,
        "overview": None if is_pending else overview,
        "may_act": may_act,
        "may_decide": may_decide,
        "may_approve": may_decide and is_approvable and all(a.actor_id != user.pk for a in standing.approvals),
        "may_merge": may_merge,
        "must_acknowledge": "acknowledgement" in codes if may_merge else standing.moves_answers,
        "comment_length": limits.COMMENT_LENGTH,
    }


@require_POST
def propose(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = acting(request)
    with suppress(proposing.NotReady):  # The review page says what is missing.
        proposing.propose(user, change_for(user, network_id, number, Role.ENGINEER))
    return redirect("review:detail", network_id, number)


@require_safe
def tables(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = acting(request)
    change = change_for(user, network_id, number)
    may_decide = change.is_open and user.pk in Standing(change).engineers
    context = {"network": change.network, "change": change, "answered_in": if_answered(change)}
    return _tables(request, proposed_by(change), context | {"may_decide": may_decide})


@require_safe
def compared_tables(request: HttpRequest, network_id: UUID, before: int, after: int) -> HttpResponse:
    network = network_for(acting(request), network_id)
    return _tables(request, compare(version_of(network, before), version_of(network, after)), {"network": network})


def _tables(request: HttpRequest, comparison: Comparison, context: dict[str, Any]) -> HttpResponse:
    """Another page of the tables, or of one table's rows."""
    context = context | {"comparison": comparison, "here": request.path}
    if "node" not in request.GET:
        return render(request, "review/tables.html", context)
    table = comparison.table(request.GET["node"], request.GET.get("fitted") == "True")
    shown = TablePage(table, request.GET.get("rows"), context.get("answered_in"))
    return render(request, "review/table.html", context | {"shown": shown})
