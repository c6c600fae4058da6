"""The page that rebases a change request."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.services.access import signed_in_user
from elicitation.changes.models import Status
from elicitation.changes.services.go_ahead import NeedsGoAhead
from elicitation.changes.services.lifecycle import change_for
from elicitation.drafting.services.rebase_change import RebaseConflict, preview_rebase, rebase_change
from groundwork.errors import Error
from groundwork.forms import cleaned
from networks.models import Role


class RebaseForm(forms.Form):
    overrule = forms.BooleanField(required=False)
    onto = forms.IntegerField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def rebase(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    """Rebase on a POST, unless the user must first accept overlaps or losses. A GET shows those."""
    change = change_for(signed_in_user(request), network_id, number, Role.ENGINEER)
    step = "review:detail" if change.status == Status.IN_REVIEW else "changes:detail"
    if not change.is_behind:
        return redirect(step, network_id, number)
    if request.method != "POST":
        context = {"network": change.network, "change": change, "may_edit": request.user.pk == change.author_id}
        return render(request, "drafting/rebase.html", context | {"found": preview_rebase(change)})
    try:
        accepted = request.POST.getlist("accept_losses")
        rebase_change(signed_in_user(request), change, **cleaned(RebaseForm(request.POST)), accept_losses=accepted)
    except Error as error:
        if not isinstance(error, RebaseConflict | NeedsGoAhead):  # The page itself shows those.
            messages.error(request, str(error))
        return redirect("changes:rebase", network_id, number)
    kept = "The other answers are kept." if accepted else "No answer has gone out of use."
    messages.success(request, f"Rebased onto version {change.base.number}. {kept}")
    return redirect(step, network_id, number)
