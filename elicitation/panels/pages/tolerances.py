"""The fields in which an engineer says how much to ask: a tolerance, with its likely time, and a budget."""

from collections.abc import Container
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.text import slugify

from elicitation.assignments.models import Assignment
from elicitation.assignments.services.confirmation_sets import agreed_choices, decisions
from elicitation.assignments.services.confirmations import Outline, likely_steps
from elicitation.assignments.services.likely_time import Work, duration, likely_work
from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.core.operations.rows import Reassess
from elicitation.core.questions.estimating.estimate import TOLERANCE
from groundwork import limits
from groundwork.wording import counted
from networks.core.number_text import percent_text

TOLERANCES = (0.0, 0.02, TOLERANCE, 0.1)
WORTH_SAVING = 50
"""Estimating is preselected only if it is likely to save this many numbers, which take about ten minutes."""


class BudgetField(forms.IntegerField):
    """Shows a budget of 0, which is no limit, as an empty box."""

    def __init__(self) -> None:
        help_text = "The asking ends there at the latest, and the other rows are estimated."
        super().__init__(
            label="Budget of answers", required=False, min_value=1, max_value=limits.QUESTIONS, help_text=help_text
        )

    def prepare_value(self, value: Any) -> Any:
        return value or None

    def clean(self, value: Any) -> int:
        return super().clean(value) or 0


class LikelyTimes:
    """How long each tolerance would take, for a new assignment or with the confirmations of an existing one."""

    def __init__(self, change: ChangeRequest, assignment: Assignment | None = None) -> None:
        self.decided, outline = decisions(change), Outline(assignment) if assignment else None
        self.plan = outline.plan if outline else plan_for(change, agreed_choices({}, self.decided))
        self.steps = likely_steps(change, outline)
        self.tolerances = sorted({*TOLERANCES, assignment.tolerance if assignment else 0.0})

    def work(self, tolerance: float, budget: int = 0, tables: Container[str] = ()) -> Work:
        """`tables` are keys, and none stands for all."""
        keys = [sheet.node.key for sheet in self.plan.worksheets.values() if sheet.node.key in tables]
        return likely_work(self.plan, tolerance, budget, keys, self.decided)

    def labels(self, budget: int = 0, asks_ranges: bool = False, tables: Container[str] = ()) -> dict[float, str]:
        """The label of each tolerance. Each has an id, by which htmx replaces it when other fields change."""
        found = dict[float, str]()
        for error in self.tolerances:
            work = self.work(error, budget, tables)
            is_cut_short = bool(budget) and work.questions < self.work(error, tables=tables).questions
            answers = "cut short at " * is_cut_short + counted(work.questions, "answer")
            cost = f"about {duration(work.numbers, self.steps, asks_ranges)}, {answers}"
            found[error] = format_html(
                '<span id="time-{}" hx-swap-oob="true">{}: {}</span>',
                slugify(str(error)),
                f"{percent_text(error)} error" if error else "Every row",
                f"needs a budget of at least {work.questions:,}" if 0 < budget < work.questions else cost,
            )
        return found


class WorkloadForm(forms.Form):
    """What decides an expert's time, apart from the tolerance. Any part may be half typed, and is then left out."""

    budget = BudgetField()
    asks_ranges = forms.BooleanField(required=False)
    tables = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


def tolerance_field(form: forms.Form, change: ChangeRequest, assignment: Assignment | None = None) -> forms.Field:
    """The choice of a tolerance, with the likely times for the budget, ranges and tables that the `form` shows."""
    times = LikelyTimes(change, assignment)
    operations = times.plan.operations
    asks_estimated = any(isinstance(operation, Reassess) and operation.only_estimated for operation in operations)
    is_worthwhile = times.work(0).numbers - times.work(TOLERANCE).numbers >= WORTH_SAVING and not asks_estimated
    workload = WorkloadForm(form.data if form.is_bound else form.initial)
    return forms.TypedChoiceField(
        label="How much to ask",
        choices=times.labels(**workload.chosen()).items(),
        coerce=float,
        required=False,
        empty_value=assignment.tolerance if assignment else 0.0,  # type: ignore[arg-type]
        initial=TOLERANCE if is_worthwhile else 0.0,
        widget=forms.RadioSelect,
        help_text="With an error, each table is asked until its other rows can be estimated about that well. "
        "They are marked as estimated. The error is itself an estimate, and not a bound.",
    )
