"""The page on which an engineer replies to the experts' checklist beforehand, so that they are not asked."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.services.access import signed_in_user
from elicitation.assignments.services.confirmations import likely_steps
from elicitation.assignments.services.wording import Words
from elicitation.changes.services.go_ahead import NeedsGoAhead
from elicitation.changes.services.lifecycle import change_for
from elicitation.experts.pages.checklist import checklist, read_replies
from elicitation.panels.services.settle_tables import settle_replies, settled_plan, steps_to_settle
from groundwork.forms import refusal_as_message
from networks.models import Role


def settle(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    """List every special case and shortcut, with what is settled so far. A POST settles those that have a reply."""
    user = signed_in_user(request)
    change = change_for(user, network_id, number, Role.ENGINEER)
    plan, steps = settled_plan(change), steps_to_settle(change)
    words, context = Words(change, plan), {"network": change.network, "change": change}
    if request.method != "POST":
        shown = {"groups": checklist(words, plan, steps, in_full=True), "count": len(steps)}
        return render(request, "experts/settle.html", {**context, **shown, "left": likely_steps(change)})
    replies, refusals = read_replies(request.POST, words, plan, steps)
    with refusal_as_message(request):
        try:
            settle_replies(user, change, replies, request.POST.getlist("accept_losses"))
        except NeedsGoAhead as refusal:
            sent = [field for field in request.POST.lists() if field[0].startswith(("reply-", "choice-"))]
            return render(request, "experts/settle_losses.html", {**context, "sent": sent, "losses": refusal.losses})
        if replies:
            messages.success(request, "That is settled, and holds for every expert.")
    for sentence in refusals:
        messages.warning(request, sentence)
    return redirect("experts:settle", network_id, number)
