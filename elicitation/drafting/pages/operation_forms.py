"""The form for each kind of operation. `form_bases` has what they share."""

from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict

from elicitation.drafting.pages.annotation_forms import SetColour, SetGroup, SetReason, SetReferences
from elicitation.drafting.pages.form_bases import NodeForm, OperationForm, keyed, outcome_choice
from elicitation.drafting.pages.learning_form import EditLearning
from elicitation.drafting.pages.number_fields import meaning_as_typed, meanings_field
from elicitation.drafting.pages.outcome_names import OutcomeNames
from elicitation.drafting.pages.rule_form import SetRule
from elicitation.drafting.pages.scale_forms import SetDirection, SetScale, ordered_field, unit_field
from groundwork.shapes import Json
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.pages.node_fields import NodeField, Several


class AddOutcomes(NodeForm):
    op, heading = "add_outcomes", "Add outcomes"
    explanation = "For something that the network left out. If the old numbers still hold without it, they are kept."

    def ask(self) -> dict[str, forms.Field]:
        numbers = {"numbers": meanings_field("What they stand for")} if self.node.is_numeric else {}
        return {"outcomes": OutcomeNames("New outcomes", "New outcome"), **numbers}


class SplitOutcome(NodeForm):
    op, heading = "split_outcome", "Split an outcome"
    explanation = "For a finer grading. If the other outcomes' numbers still hold, they are kept."
    numbered = "into"

    def ask(self) -> dict[str, forms.Field]:
        fields = {
            "outcome": outcome_choice(self.node, "Outcome to split"),
            "into": OutcomeNames("Its parts", "Part", 2),
        }
        if self.node.intervals:
            where = "Where one part ends and the next begins, so one fewer than there are parts."
            fields["cuts"] = Several(forms.FloatField(), "Cut point", label="Cut points", help_text=where)
        return fields | ({"numbers": meanings_field("Their values", least=2)} if self.node.values else {})

    def filled_in(self) -> Json:
        return super().filled_in() | {"cuts": list(map(meaning_as_typed, self.given.get("cuts", ())))}


class AddNode(OperationForm):
    op, heading = "add_node", "Add a node"
    explanation = "Its own table is new. Its children keep theirs, if those held for one of its outcomes."
    unasked = ("description", "position", "weights")

    def ask(self) -> dict[str, forms.Field]:
        kinds = [(kind.value, kind.value.capitalize()) for kind in Kind]
        return {
            "node": forms.CharField(label="Name", help_text="Short, for files and programs."),
            "title": forms.CharField(required=False, help_text="What experts read."),
            "kind": forms.ChoiceField(choices=kinds),
            "outcomes": OutcomeNames("Outcomes", "Outcome", 2, required=False, help_text="A utility has none."),
            "ordered": ordered_field(),
            "numbers": meanings_field("What the outcomes stand for", "Only if they are numbers.", required=False),
            "unit": unit_field(),
            "parents": Several(NodeField(self.network), "Parent", label="Parents: what it depends on", required=False),
            "children": Several(NodeField(self.network), "Child", label="Children: what depends on it", required=False),
        }

    def stated(self) -> Json:
        """An edit keeps the outcomes' titles. A corrected name takes the title of the one that it replaces."""
        old, new = self.given.get("outcomes", []), self.cleaned_data["outcomes"]
        corrected = dict(zip((o for o in old if o not in new), (o for o in new if o not in old), strict=False))
        titles = {corrected.get(name, name): title for name, title in self.given.get("outcome_titles", {}).items()}
        titles = {name: title for name, title in titles.items() if name in new}
        stated = {key: value for key, value in super().stated().items() if value is not False}
        return stated | ({"outcome_titles": titles} if titles else {})


class ArcForm(OperationForm):
    def ask(self) -> dict[str, forms.Field]:
        return {"parent": NodeField(self.network, label="From"), "child": NodeField(self.network, label="To")}


class AddArc(ArcForm):
    op, heading = "add_arc", "Add an arc"
    explanation = "The child keeps its table, if that held for one outcome of the new parent."
    unasked = ("copy_rows",)

    def ask(self) -> dict[str, forms.Field]:
        weight = forms.FloatField(required=False, help_text="Only for an arc into a weighted sum of utilities.")
        return super().ask() | ({"weight": weight} if any(node.weights is not None for node in self.network) else {})

    def filled_in(self) -> Json:
        return {"parent": self.given.get("node")} | super().filled_in()


class Reassess(NodeForm):
    op, heading = "reassess", "Reassess rows"
    explanation = "An expert gives these rows again."

    def ask(self) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {
            keyed("given", parent.key): outcome_choice(parent, f"Where {parent.label} is", required=False)
            for parent in self.parents
        }
        if self.node.estimated_error is not None:
            fields["only_estimated"] = forms.BooleanField(label="Only rows that were estimated", required=False)
        return fields | {"only_fillers": forms.BooleanField(label="Only rows that are not assessed", required=False)}

    @property
    def parents(self) -> list[Node]:
        return [self.network[name] for name in self.node.parents]

    def filled_in(self) -> Json:
        given = ((self.network[name], outcome) for name, outcome in self.given.get("given", {}).items())
        return super().filled_in() | {keyed("given", parent.key): parent.key_of(outcome) for parent, outcome in given}

    def carry_over(self, data: QueryDict, shown: Network) -> None:
        for outcome in self.without_field("given"):
            self.faults.append(f'You chose "{outcome}" for a node that is no parent here. Choose the rows again.')

    def stated(self) -> Json:
        given = {p.name: outcome for p in self.parents if (outcome := self.cleaned_data[keyed("given", p.key)])}
        return {"given": given} | {
            name: ticked for name, ticked in self.cleaned_data.items() if name.startswith("only_")
        }


class MergeOutcomes(NodeForm):
    op, heading = "merge_outcomes", "Merge outcomes"
    explanation = "Their probabilities are added, and the children's rows for them are averaged. No expert is needed."

    def ask(self) -> dict[str, forms.Field]:
        outcomes = outcome_choice(
            self.node, "Outcomes to merge", forms.TypedMultipleChoiceField, widget=forms.CheckboxSelectMultiple
        )
        value = {"value": forms.FloatField(label="Its value")} if self.node.values else {}
        into = forms.CharField(label="Name of the merged outcome")
        return {"outcomes": outcomes, "into": into, **value, **self.retiring()}

    def filled_in(self) -> Json:
        return super().filled_in() | {"outcomes": list(map(self.node.key_of, self.given.get("outcomes", ())))}


class RemoveOutcome(NodeForm):
    op, heading = "remove_outcome", "Remove an outcome"
    explanation = "The other outcomes are scaled up. A row in which it was certain is asked."

    def ask(self) -> dict[str, forms.Field]:
        return {"outcome": outcome_choice(self.node, "Outcome to remove"), **self.retiring()}


class RemoveNode(NodeForm):
    op, heading = "remove_node", "Remove a node"
    explanation = "Its children take over its parents, so that no probability among the other nodes changes."

    def ask(self) -> dict[str, forms.Field]:
        return self.retiring()


class RemoveArc(ArcForm):
    op, heading = "remove_arc", "Remove an arc"
    explanation = "The child's rows are averaged over the parent. Review says what that loses."


class ReverseArc(ArcForm):
    op, heading = "reverse_arc", "Reverse an arc"
    explanation = "By Bayes' rule, so no probability changes. Each node gains the other's parents."


class RenameNode(NodeForm):
    op, heading = "rename_node", "Rename a node"
    explanation = "Files and programs use the name. Constraints, saved cases and answers follow it."

    def ask(self) -> dict[str, forms.Field]:
        return {"to": forms.CharField(label="New name")}


class RenameOutcome(NodeForm):
    op, heading = "rename_outcome", "Rename an outcome"
    explanation = "No number changes. Constraints, saved cases and answers follow it."

    def ask(self) -> dict[str, forms.Field]:
        return {"outcome": outcome_choice(self.node, "Outcome to rename"), "to": forms.CharField(label="New name")}


class ReorderOutcomes(NodeForm):
    op, heading = "reorder_outcomes", "Reorder outcomes"
    explanation = "Each outcome keeps its numbers. Number them in the order that you want."

    def ask(self) -> dict[str, forms.Field]:
        unplaced = {"required": "Give this outcome a place."}
        return {
            keyed("place", key): forms.FloatField(label=label, error_messages=unplaced)
            for key, label in zip(self.node.outcome_keys, self.node.outcome_labels, strict=True)
        }

    def filled_in(self) -> Json:
        order = self.given.get("outcomes", self.node.outcomes)
        return {keyed("place", self.node.key_of(outcome)): place for place, outcome in enumerate(order, 1)}

    def stated(self) -> Json:
        places = {
            outcome: self.cleaned_data[keyed("place", self.node.key_of(outcome))] for outcome in self.node.outcomes
        }
        return {"outcomes": sorted(places, key=places.__getitem__)}


class EditNode(NodeForm):
    op, heading = "edit_node", "Edit titles and description"
    explanation = "People read these, and programs go on using the names. To move a node, drag it in the graph."
    unasked = ("position",)

    def ask(self) -> dict[str, forms.Field]:
        text = partial(forms.CharField, required=False, show_hidden_initial=True)
        titles = {name: text(label=f"Title of the outcome “{outcome}”") for name, outcome in self.outcomes.items()}
        return {"title": text(), "description": text(widget=forms.Textarea({"rows": 3})), **titles}

    @property
    def outcomes(self) -> dict[str, str]:
        """The outcomes, by the names of their fields."""
        return {keyed("title", key): name for key, name in zip(self.node.outcome_keys, self.node.outcomes, strict=True)}

    def texts(self, operation: Json) -> dict[str, str]:
        """Each field's text after an operation."""
        node = self.node
        titles = dict(zip(node.outcomes, node.outcome_titles, strict=True)) | operation.get("outcome_titles", {})
        own = {
            name: getattr(node, name) if operation.get(name) is None else operation[name]
            for name in ("title", "description")
        }
        return own | {name: titles[outcome] for name, outcome in self.outcomes.items()}

    def filled_in(self) -> Json:
        return self.texts(self.given)

    def carry_over(self, data: QueryDict, shown: Network) -> None:
        """Only what was typed is an edit. A field that was left as it was drawn takes the text that is here."""
        for name, text in self.initial.items():
            if name not in data or (f"initial-{name}" in data and _tidy(data[name]) == _tidy(data[f"initial-{name}"])):
                data[name] = text
            data[f"initial-{name}"] = text
        for title in self.without_field("title"):
            self.faults.append(f'The title "{title}" was typed for an outcome that is not here. Check the titles.')

    def stated(self) -> Json:
        before = self.texts({})
        edited = {name: _tidy(text) for name, text in self.cleaned_data.items() if _tidy(text) != _tidy(before[name])}
        titles = {outcome: edited.pop(name) for name, outcome in self.outcomes.items() if name in edited}
        return edited | ({"outcome_titles": titles} if titles else {})


def _tidy(text: Any) -> str:
    """Browsers send every line break as CR LF, which must not count as an edit."""
    return text.replace("\r\n", "\n").strip()


class AcceptFillers(NodeForm):
    op, heading = "accept_fillers", "Accept fillers"
    explanation = "The rows that are not assessed stay uniform and stay marked, and queries and exports may use them."


class RetireConstraint(OperationForm):
    op, heading = "retire_constraint", "Retire a constraint"
    explanation = "The other constraints are fitted again from the source, as if it had never been integrated."

    def ask(self) -> dict[str, forms.Field]:
        return {
            "name": forms.ChoiceField(label="Constraint", choices=[(c.name, c.name) for c in self.network.constraints])
        }


FORMS: dict[str, type[OperationForm]] = {
    form.op: form
    for form in (
        AddOutcomes,
        SplitOutcome,
        AddNode,
        AddArc,
        Reassess,
        SetRule,
        SetScale,
        SetDirection,
        MergeOutcomes,
        RemoveOutcome,
        RemoveNode,
        RemoveArc,
        ReverseArc,
        RenameNode,
        RenameOutcome,
        ReorderOutcomes,
        EditNode,
        SetColour,
        SetGroup,
        SetReferences,
        SetReason,
        AcceptFillers,
        RetireConstraint,
        EditLearning,
    )
}
"""The form for each `op`."""
NEW_FORMS = {op: form for op, form in FORMS.items() if not form.only_edits}
"""Those that can start an operation, in the order in which they are offered."""
