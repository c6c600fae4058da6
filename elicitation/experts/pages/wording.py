"""The engineer's page for previewing and editing the words that experts read."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.services.access import signed_in_user
from elicitation.assignments.models import Question
from elicitation.assignments.services.plans import plan_for
from elicitation.assignments.services.wording import Words, examples, set_wording, worded_nodes
from elicitation.changes.services.lifecycle import change_for
from elicitation.core.questions.blocks import digest
from elicitation.experts.pages.cards import card
from groundwork.errors import Stale
from groundwork.forms import posted, refusals_in
from groundwork.limits import NAME_LENGTH
from networks.core.node import Node
from networks.models import Network, Role
from networks.services.network_details import edit_details


class WordingForm(forms.Form):
    """It names its node and outcomes by their keys, so a rename or a reorder while it is open does no harm."""

    key = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    subject = Network._meta.get_field("subject").formfield(
        label="What is counted, in the whole network", show_hidden_initial=True
    )
    title = forms.CharField(max_length=NAME_LENGTH, required=False, help_text="What experts call it.")
    question = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Ends its questions, as in “how many test positive?”"
    )

    def __init__(self, words: Words, node: Node, data: Any) -> None:
        edited = words.edited(node)
        initial = {"key": node.key, "subject": words.subject, "title": edited.title, "question": edited.question}
        super().__init__(data, initial=initial)
        self.fields["title"].widget.attrs["placeholder"] = node.label
        self.outcomes = {f"phrase_{digest(node.key_of(outcome)):016x}": outcome for outcome in node.outcomes}
        for field, key, label in zip(self.outcomes, node.outcome_keys, node.outcome_labels, strict=True):
            self.fields[field] = forms.CharField(
                label=f"Words for “{label}”",
                max_length=NAME_LENGTH,
                required=False,
                initial=edited.phrases.get(key),
                widget=forms.TextInput({"placeholder": "who have…"}),
            )


def wording(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = signed_in_user(request)
    change = change_for(user, network_id, number, Role.ENGINEER)
    plan, nodes = plan_for(change, {}), worded_nodes(change)
    if not nodes:
        return redirect("panels:panel", network_id, number)
    words = Words(change, plan)
    node = next((node for node in nodes if node.name == request.GET.get("node")), nodes[0])
    if key := request.POST.get("key"):
        if key not in plan.working_copy.network.by_key:
            raise Stale("That node is no longer part of the request, so its wording was not saved.")
        node = plan.working_copy.network.by_key[key]
    form = WordingForm(words, node, posted(request))
    if form.is_valid():
        with refusals_in(form):
            typed = form.cleaned_data
            phrases = {outcome: typed[field] for field, outcome in form.outcomes.items()}
            set_wording(user, change, node.name, typed["title"], typed["question"], phrases)
            if "subject" in form.changed_data and typed["subject"] != words.subject:
                edit_details(user, change.network, subject=typed["subject"])
            return redirect(f"{request.path}?{urlencode({'node': node.name})}")
    context = {
        "network": change.network,
        "change": change,
        "nodes": [(other, words.title(other)) for other in nodes],
        "node": node,
        "form": form,
        "examples": [card(words, plan.base, Question(asked=asked)) for asked in examples(plan, node)],
    }
    return render(request, "experts/wording.html", context)
