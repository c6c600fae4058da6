"""The form that edits a `learn` operation. A new one starts from its set of records, on a page with the same fields."""

from django import forms

from analysis.core.learning.learn import EXPERIENCE
from elicitation.drafting.pages.form_bases import OperationForm
from groundwork.shapes import Json
from networks.core.constraint_json import MOST_CASES
from networks.core.network import Network
from networks.pages.node_fields import NodeField, Several


def learning_fields(network: Network) -> dict[str, forms.Field]:
    return {
        "experience": forms.FloatField(
            label="A row without experience counts as this many cases",
            initial=f"{EXPERIENCE:g}",
            min_value=0,
            max_value=MOST_CASES,
            help_text="The more, the less the records move it. A row that has learned before counts as its own cases.",
        ),
        "nodes": Several(
            NodeField(network),
            "Node",
            label="Only the tables of these nodes",
            required=False,
            help_text="By default all tables learn, but for those made from a rule or a noisy-MAX.",
        ),
    }


class EditLearning(OperationForm):
    op, heading = "learn", "Learn from records"
    explanation = "The tables learn from the records after the other operations, when the request is sent for review."
    only_edits = True
    unasked = ("records", "name")

    def ask(self) -> dict[str, forms.Field]:
        return learning_fields(self.network)

    def filled_in(self) -> Json:
        return self.given | {"experience": f"{self.given.get('experience', EXPERIENCE):.15g}"}
