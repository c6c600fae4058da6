"""The forms of the Answers tab: whom to ask and how, when to stop, and whom to follow."""

from typing import Any

from django import forms

from elicitation.assignments.models import Assignment
from elicitation.assignments.services.confirmations import own_plan
from elicitation.assignments.services.losses import answers_in_use
from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.panels.pages.tolerances import BudgetField, tolerance_field
from elicitation.panels.services import stop_early
from groundwork import limits, mail
from groundwork.forms import Serial
from groundwork.wording import counted
from networks.core.number_text import percent_text

STOPPING_BOUNDS = (0.001, stop_early.DEFAULT_TOLERANCE, 0.02, 0.05, 0.1)


class ExpertForm(forms.Form):
    name = forms.CharField(label="Expert's name", max_length=limits.NAME_LENGTH)
    email = forms.EmailField(
        max_length=254, required=False, help_text="The link is mailed here, and a reminder after a week and after two."
    )
    tables = forms.MultipleChoiceField(
        label="Only these tables",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to ask about all.",
    )
    weight = forms.FloatField(initial=1, help_text="Answers are averaged with these weights.")

    def __init__(self, change: ChangeRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The boxes hold keys, so that a form which stays open during a rename still means the tables that it shows.
        self.nodes = {sheet.node.key: sheet.node for sheet in plan_for(change, {}).worksheets.values()}
        self.fields["tables"].choices = [(key, node.label) for key, node in self.nodes.items()]  # type: ignore[attr-defined]

    def clean_tables(self) -> list[str]:
        return [self.nodes[key].name for key in self.cleaned_data["tables"]]


class HowToAskForm(forms.Form):
    asks_ranges = forms.BooleanField(
        label="Ask for ranges",
        required=False,
        help_text="The lowest and highest plausible values come before each best one, as in the IDEA protocol. "
        "That is three numbers in place of one.",
    )
    budget = BudgetField()

    def __init__(self, change: ChangeRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["tolerance"] = tolerance_field(self, change)


class InviteForm(ExpertForm):
    gaps = forms.BooleanField(label="Ask only what the others did not know", required=False)

    def __init__(self, change: ChangeRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(change, *args, **kwargs)
        self.fields |= HowToAskForm(change, *args, **kwargs).fields


class EditForm(ExpertForm):
    asks_ranges = HowToAskForm.base_fields["asks_ranges"]
    set_aside = forms.BooleanField(label="Set these answers aside: keep them, but do not use them", required=False)
    revision = Serial(widget=forms.HiddenInput)

    def __init__(self, assignment: Assignment, data: Any) -> None:
        super().__init__(assignment.change, data, initial=dict(vars(assignment)))
        if assignment.user_id:
            del self.fields["name"]
        if assignment.user_id or not mail.configured():
            del self.fields["email"]
        if not assignment.only:
            self.fields["tolerance"] = tolerance_field(self, assignment.change, assignment)
            self.fields["budget"] = BudgetField()
            self.order_fields(["name", "email", "tolerance", "budget", "asks_ranges"])
        in_use = answers_in_use(assignment, own_plan(assignment))
        self.fields["tables"].help_text += " Answers about a table that you leave out are kept, but not used."
        self.fields["tables"].choices = [  # type: ignore[attr-defined]
            (key, f"{node.label} ({counted(len(in_use.get(key, ())), 'answer')})") for key, node in self.nodes.items()
        ]


class StopForm(forms.Form):
    tolerance = forms.TypedChoiceField(
        label="Every bound must be within",
        choices=[(tolerance, percent_text(tolerance)) for tolerance in STOPPING_BOUNDS],
        coerce=float,
        initial=stop_early.DEFAULT_TOLERANCE,
    )


class DecisionForm(forms.Form):
    table = forms.CharField(strip=False)
    follow = forms.IntegerField(required=False)
    seen = forms.CharField(required=False)


class RoundForm(forms.Form):
    comment = forms.CharField(label="A note to the experts", required=False, max_length=limits.COMMENT_LENGTH)
