"""Previewing and editing the words that experts read."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import acting
from elicitation.answering.cards import card
from elicitation.answering.models import Question
from elicitation.answering.plans import plan_for
from elicitation.answering.wording import Words, examples, set_wording, worded_nodes
from elicitation.changes.services import change_for
from groundwork.forms import posted, refusals_in
from groundwork.limits import NAME_LENGTH
from networks.core.node import Node
from networks.models import Network, Role
from networks.services.details import edit_details


class WordingForm(forms.Form):
    subject = Network._meta.get_field("subject").formfield(label="What is counted, in the whole network")
    title = forms.CharField(max_length=NAME_LENGTH, required=False, help_text="What experts call it.")
    question = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Ends its questions, as in “how many test positive?”"
    )

    def __init__(self, words: Words, node: Node, data: Any) -> None:
        edited = words.edited(node)
        super().__init__(data, initial={"subject": words.subject, "title": edited.title, "question": edited.question})
        self.fields["title"].widget.attrs["placeholder"] = node.label
        self.outcomes = {f"phrase_{index}": outcome for index, outcome in enumerate(node.outcomes)}
        for field, key, label in zip(self.outcomes, node.outcome_keys, node.outcome_labels, strict=True):
            self.fields[field] = forms.CharField(
                label=f"Words for “{label}”",
                max_length=NAME_LENGTH,
                required=False,
                initial=edited.phrases.get(key),
                widget=forms.TextInput({"placeholder": "who have…"}),
            )


def wording(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    user = acting(request)
    change = change_for(user, network_id, number, Role.ENGINEER)
    plan, nodes = plan_for(change, {}), worded_nodes(change)
    if not nodes:
        return redirect("answering:panel", network_id, number)
    words = Words(change, plan)
    node = next((node for node in nodes if node.name == request.GET.get("node")), nodes[0])
    form = WordingForm(words, node, posted(request))
    if form.is_valid():
        with refusals_in(form):
            typed = form.cleaned_data
            phrases = {outcome: typed[field] for field, outcome in form.outcomes.items()}
            set_wording(user, change, node.name, typed["title"], typed["question"], phrases)
            if typed["subject"] != words.subject:
                edit_details(user, change.network, subject=typed["subject"])
            return redirect(request.get_full_path())
    context = {
        "network": change.network,
        "change": change,
        "nodes": [(other, words.title(other)) for other in nodes],
        "node": node,
        "form": form,
        "examples": [card(words, plan.base, Question(asked=asked)) for asked in examples(plan, node)],
    }
    return render(request, "answering/wording.html", context)
