"""The page on which an expert says what still holds: a checklist of special cases, and then one of shortcuts."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from elicitation.assignments.services.confirmations import store_replies
from elicitation.experts.pages.checklist import checklist, read_replies
from elicitation.experts.pages.visits import FormVisit


def confirm(visit: FormVisit) -> HttpResponse:
    """List the statements that wait for a reply, or with `step`, show that one again. A POST stores the replies."""
    request, refusals = visit.request, list[str]()
    if request.method == "POST":
        replies, refusals = read_replies(request.POST, visit.words, visit.plan, visit.steps)
        store_replies(visit.assignment, replies)
        if not refusals:
            return redirect(visit.urls["confirm"])
        visit = replace(visit)  # forgets what was worked out before the replies
    if wanted := request.GET.get("step"):
        steps = [step for step in visit.steps if any(offer.id == wanted for offer in step.offers)]
    else:
        # Which shortcuts are offered depends on the replies about the special cases.
        steps = [step for step in visit.status.to_confirm if not step.is_shortcut] or visit.status.to_confirm
    if not steps:
        for refusal in refusals:
            messages.warning(request, refusal)
        return redirect(visit.urls["confirm" if wanted else "questions"])
    return visit.render(
        "confirm",
        groups=checklist(visit.words, visit.plan, steps, in_full=bool(wanted)),
        count=len(steps),
        is_shortcut=steps[0].is_shortcut,
        refusals=refusals,
    )
