"""The page that opens a request to learn from a set of records, and the page of its cross-validation."""

from contextlib import suppress
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from analysis.records.services.record_sets import choosing_node_of, set_in
from elicitation.changes.models import OPEN, ChangeRequest
from elicitation.changes.services.cached_plan import plan_on
from elicitation.changes.services.open_change import open_change
from elicitation.drafting.pages.destinations import Place
from elicitation.drafting.pages.learning_form import learning_fields
from elicitation.learning.services import cross_validation_of
from elicitation.review.services.propose_change import propose
from groundwork.errors import Error
from groundwork.forms import posted, refusals_in
from groundwork.limits import COMMENT_LENGTH
from groundwork.shapes import Json
from jobs.models import Job
from networks.models import Role
from networks.pages.node_fields import suggestions
from networks.pages.visits import Visit, visit_to
from networks.services.load_version import load


class LearningForm(forms.Form):
    def __init__(self, visit: Visit, data: QueryDict | None) -> None:
        super().__init__(data)
        self.source = load(visit.network.latest).source
        self.fields.update(learning_fields(self.source))
        self.fields["reason"] = forms.CharField(
            label="Why", required=False, max_length=COMMENT_LENGTH, widget=forms.Textarea({"rows": 2})
        )
        if own := visit.network.changes.filter(author=visit.user, status__in=OPEN):
            self.fields["change"] = forms.ModelChoiceField(
                own, label="Put it in", empty_label="A new change request", required=False, to_field_name="number"
            )

    def clean(self) -> None:
        if self.data.get("change") and "change" not in self.fields:
            self.add_error(None, "That change request is no longer open.")

    def operation(self, records: UUID, change: ChangeRequest | None) -> Json:
        """Learning comes last in a request, so it calls the nodes by the names that the request gives them."""
        final = plan_on(change.base, change.operations).working_copy.network if change else self.source
        nodes = []
        for name in dict.fromkeys(self.cleaned_data["nodes"]):
            if not (node := final.by_key.get(self.source[name].key)):
                raise Error(f'The node "{name}" is not in that change request.')
            nodes.append(node.name)
        stated = {"op": "learn", "records": str(records), "experience": self.cleaned_data["experience"]}
        return stated | ({"nodes": nodes} if nodes else {})


@require_http_methods(["GET", "HEAD", "POST"])
def start_learning(request: HttpRequest, network_id: UUID, id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.ENGINEER)
    found, form = set_in(visit.network, id), LearningForm(visit, posted(request))
    if form.is_valid():
        with refusals_in(form):
            change, reason = form.cleaned_data.get("change"), form.cleaned_data["reason"]
            operation = form.operation(found.pk, change)
            if change:
                last = Place(visit.network, change, len(change.operations))
                return redirect(last.put(visit.user, [operation], False, "", reason))
            change = open_change(visit.user, visit.network, "", [operation], reason)
            with suppress(Error):  # The review then offers to send it, and says why not.
                propose(visit.user, change)
            return redirect("review:detail", network_id, change.number)
    context = {"visit": visit, "network": visit.network, "version": visit.version, "set": found, "form": form}
    context |= {"nodes": suggestions(form.source), "is_repeat": found.digest in form.source.learned_from}
    context["choosing"] = choosing_node_of(found, form.source)
    return render(request, "learning/start.html", context)


@require_safe
def cross_validation(request: HttpRequest, network_id: UUID, id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, shows_proposals=True)
    found, target = set_in(visit.network, id), request.GET.get("target", "")
    targets = [target] if target in visit.value.source else []
    result = cross_validation_of(found, visit.version, targets, for_engineer=visit.is_engineer)
    context = {"visit": visit, "network": visit.network, "version": visit.version, "set": found}
    return render(
        request, "learning/cross_validation.html", context | {"job" if isinstance(result, Job) else "found": result}
    )
