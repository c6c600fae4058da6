"""The review page with its decisions, and the pages of the tables that differ."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.models import User
from accounts.services.access import signed_in_user
from elicitation.assignments.services.losses import losses
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.go_ahead import NeedsGoAhead, require_go_ahead
from elicitation.changes.services.lifecycle import change_for
from elicitation.panels.tasks import current_overview
from elicitation.review.pages.changed_tables import TablePage
from elicitation.review.services import decisions, propose_change
from elicitation.review.services.comparison import Comparison, change_if_assigned, compare, proposed_by
from elicitation.review.services.decisions import RowReference
from elicitation.review.services.merge_change import merge
from elicitation.review.services.request_status import RequestStatus, Stage
from groundwork import limits
from groundwork.errors import Error
from groundwork.forms import cleaned, refusal_as_message
from groundwork.refusals import refusal_for
from networks.models import Role
from networks.services.access import network_for, version_of


class RowsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[RowReference]:
        try:
            return [RowReference.model_validate_json(row) for row in value or ()]
        except ValueError:
            raise forms.ValidationError("A row to send back cannot be read.") from None


class DecisionForm(forms.Form):
    """Every form on the review page. `act` is the button that was pressed."""

    act = forms.ChoiceField(
        choices=[(a, a) for a in ("comment", "approve", "request_changes", "waive", "reject", "merge")]
    )
    digest = forms.CharField(required=False)
    comment = forms.CharField(required=False)
    acknowledged = forms.BooleanField(required=False)
    case = forms.IntegerField(required=False)
    rows = RowsField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = signed_in_user(request)
    if request.method != "POST":
        return render(request, "review/detail.html", _page(user, change_for(user, network_id, number)))
    change, form = change_for(user, network_id, number, Role.ENGINEER), DecisionForm(request.POST)
    try:
        anchor = _decide(request, change, **cleaned(form))
    except Error as error:
        page = _page(user, change_for(user, network_id, number))
        page |= _refused(error, form.cleaned_data, page)
        return render(request, "review/detail.html", page, status=refusal_for(error).status)
    return redirect(request.path + anchor)


def _refused(error: Error, typed: dict[str, Any], page: dict[str, Any]) -> dict[str, Any]:
    """What the page adds after a refusal. The typed comment goes back into its form, or above if that form is gone."""
    if isinstance(error, NeedsGoAhead):
        return {"losses": error.losses, "typed": typed}
    open_cases = [case.id for case, waiver in page["cases"] if not case.after.passed and not waiver]
    has_form = {
        "approve": page["may_approve"] and not page["may_merge"],
        "request_changes": page["may_decide"],
        "waive": page["may_decide"] and typed.get("case") in open_cases,
    }.get(typed.get("act", ""), page["may_act"])
    unsent = "" if has_form else "\n".join([typed.get("comment", ""), *map(str, typed.get("rows", ()))]).strip()
    return {"refusal": error, "typed": typed, "unsent": unsent}


def _decide(request: HttpRequest, change: ChangeRequest, act: str, digest: str, comment: str, **rest: Any) -> str:
    """Do what the pressed button asks, and return the anchor on the page to come back to."""
    user = signed_in_user(request)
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
            if change.is_open:
                require_go_ahead(losses(change, change.base, []), request.POST.getlist("accept_losses"))
            decisions.reject(user, change, comment)
        case "merge":
            version = merge(user, change, digest, rest["acknowledged"])
            messages.success(request, f"Merged. The network is now at version {version.number}.")
    return ""


def _page(user: User, change: ChangeRequest) -> dict[str, Any]:
    status, answered_in = RequestStatus(change, user), change_if_assigned(change)
    overview, is_pending = current_overview(change) if status.review and answered_in else (None, None)
    may_act = change.is_open and user.pk in status.engineers
    may_merge = may_act and status.stage == Stage.READY
    return {
        "network": change.network,
        "change": change,
        "status": status,
        "job": status.job,
        "found": status.consequences,
        "comparison": proposed_by(change) if status.review else None,
        "cases": [(case, status.waiver(case)) for case in sorted(status.cases, key=lambda c: c.after.passed)],
        "all_cases_pass": all(case.after.passed for case in status.cases),
        "case_edits": status.case_edits if status.review else [],
        "answered_in": answered_in,
        "overview": None if is_pending else overview,
        "is_engineer": user.pk in status.engineers,
        "may_act": may_act,
        "may_edit": may_act and user.pk == change.author_id,
        "may_decide": may_act and status.review is not None,
        "may_approve": status.awaits_review_by(user),
        "may_merge": may_merge,
        "must_acknowledge": bool(status.blockers) if may_merge else bool(status.to_acknowledge),
        "comment_length": limits.COMMENT_LENGTH,
    }


@require_POST
def propose(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = signed_in_user(request)
    with refusal_as_message(request), suppress(propose_change.NotReady):  # The review page says what is missing.
        propose_change.propose(user, change_for(user, network_id, number, Role.ENGINEER))
    return redirect("review:detail", network_id, number)


@require_safe
def tables(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = signed_in_user(request)
    change = change_for(user, network_id, number)
    may_decide = change.is_open and user.pk in RequestStatus(change).engineers
    context = {"network": change.network, "change": change, "answered_in": change_if_assigned(change)}
    return _tables(request, proposed_by(change), context | {"may_decide": may_decide})


@require_safe
def compared_tables(request: HttpRequest, network_id: UUID, before: int, after: int) -> HttpResponse:
    network = network_for(signed_in_user(request), network_id)
    return _tables(request, compare(version_of(network, before), version_of(network, after)), {"network": network})


def _tables(request: HttpRequest, comparison: Comparison, context: dict[str, Any]) -> HttpResponse:
    """Another page of the tables, or of one table's rows."""
    context = context | {"comparison": comparison, "here": request.path}
    if "node" not in request.GET:
        return render(request, "review/tables.html", context)
    table = comparison.table(request.GET["node"], request.GET.get("fitted") == "True")
    shown = TablePage(table, request.GET.get("rows"), context.get("answered_in"))
    return render(request, "review/table.html", context | {"shown": shown})
