"""A form for each operation. A form only gathers the JSON: whether the operation can be done is the plan's to say."""

from typing import Any, ClassVar

from django import forms

from groundwork.shapes import Json
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.forms import NodeField, Several

FORMS: dict[str, type["OperationForm"]] = {}


class OperationForm(forms.Form):
    """Its fields are named after the operation's keys."""

    op: ClassVar[str]
    heading: ClassVar[str]
    explanation: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "op" in vars(cls):
            FORMS[cls.op] = cls

    def __init__(self, network: Network, chosen: Json, data: Any = None) -> None:
        """`chosen` is what the link to the form has settled: a node, or the ends of an arc."""
        super().__init__(data, initial=chosen)
        self.network, self.chosen = network, chosen
        self.fields.update(self.ask())

    def ask(self) -> dict[str, forms.Field]:
        return {}

    def stated(self) -> Json:
        return {key: value for key, value in self.cleaned_data.items() if value not in (None, "", [])}

    def operations(self) -> list[Json]:
        return [{"op": self.op, **self.stated()}]


class NodeForm(OperationForm):
    """An operation on one node, which is chosen first since the rest of the form depends on it."""

    @property
    def node(self) -> Node:
        return self.network[self.chosen["node"]]

    def outcome(self, label: str) -> forms.Field:
        return forms.ChoiceField(label=label, choices=_outcomes(self.node))

    def operations(self) -> list[Json]:
        stated = self.stated()
        retired = [{"op": "retire_constraint", "name": name} for name in stated.pop("retire", ())]
        return [{"op": self.op, "node": self.node.name, **stated}, *retired]

    def retiring(self) -> dict[str, forms.Field]:
        names = [(c.name, c.name) for c in self.network.constraints if self.node.name in c.axes]
        field = forms.MultipleChoiceField(
            label="Also retire these constraints",
            choices=names,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="A constraint that cannot follow the change must be retired.",
        )
        return {"retire": field} if names else {}


def _outcomes(node: Node) -> list[tuple[str, str]]:
    return list(zip(node.outcomes, node.outcome_labels, strict=True))


def _names(label: str, noun: str, least: int = 1, **options: Any) -> forms.Field:
    return Several(forms.CharField(), noun, least, label=label, **options)


class AddOutcomes(NodeForm):
    op, heading = "add_outcomes", "Add outcomes"
    explanation = "For something that the network left out. If the old numbers still hold without it, they are kept."

    def ask(self) -> dict[str, forms.Field]:
        return {"outcomes": _names("New outcomes", "New outcome")}


class SplitOutcome(NodeForm):
    op, heading = "split_outcome", "Split an outcome"
    explanation = "For a finer grading. If the other outcomes' numbers still hold, they are kept."

    def ask(self) -> dict[str, forms.Field]:
        return {"outcome": self.outcome("Outcome to split"), "into": _names("Its parts", "Part", 2)}


class AddNode(OperationForm):
    op, heading = "add_node", "Add a node"
    explanation = "Its own table is asked in full. Its children keep theirs, if those held for one of its outcomes."

    def ask(self) -> dict[str, forms.Field]:
        kinds = [(kind.value, kind.value.capitalize()) for kind in Kind]
        return {
            "node": forms.CharField(label="Name", help_text="Short, for files and programs."),
            "title": forms.CharField(required=False, help_text="What experts read."),
            "kind": forms.ChoiceField(choices=kinds),
            "outcomes": _names("Outcomes", "Outcome", 2, required=False, help_text="A utility has none."),
            "parents": Several(NodeField(self.network), "Parent", label="Parents: what it depends on", required=False),
            "children": Several(NodeField(self.network), "Child", label="Children: what depends on it", required=False),
        }


class ArcForm(OperationForm):
    def ask(self) -> dict[str, forms.Field]:
        return {"parent": NodeField(self.network, label="From"), "child": NodeField(self.network, label="To")}


class AddArc(ArcForm):
    op, heading = "add_arc", "Add an arc"
    explanation = "The child keeps its table, if that held for one outcome of the new parent."

    def ask(self) -> dict[str, forms.Field]:
        self.initial = {"parent": self.chosen.get("node"), **self.initial}
        weight = forms.FloatField(required=False, help_text="Only for an arc into a weighted sum of utilities.")
        return super().ask() | ({"weight": weight} if any(node.weights is not None for node in self.network) else {})


class Reassess(NodeForm):
    op, heading = "reassess", "Reassess rows"
    explanation = "An expert gives these rows again."

    def ask(self) -> dict[str, forms.Field]:
        parents = [self.network[name] for name in self.node.parents]
        fields: dict[str, forms.Field] = {
            f"given_{i}": forms.ChoiceField(
                label=f"Where {p.label} is", choices=[("", "anything"), *_outcomes(p)], required=False
            )
            for i, p in enumerate(parents)
        }
        return fields | {"only_fillers": forms.BooleanField(label="Only rows that are not assessed", required=False)}

    def stated(self) -> Json:
        given = {
            name: outcome for i, name in enumerate(self.node.parents) if (outcome := self.cleaned_data[f"given_{i}"])
        }
        return {"given": given, "only_fillers": self.cleaned_data["only_fillers"]}


class MergeOutcomes(NodeForm):
    op, heading = "merge_outcomes", "Merge outcomes"
    explanation = "Their probabilities are added, and the children's rows for them are averaged. No expert is needed."

    def ask(self) -> dict[str, forms.Field]:
        outcomes = forms.MultipleChoiceField(
            label="Outcomes to merge", choices=_outcomes(self.node), widget=forms.CheckboxSelectMultiple
        )
        return {"outcomes": outcomes, "into": forms.CharField(label="Name of the merged outcome"), **self.retiring()}


class RemoveOutcome(NodeForm):
    op, heading = "remove_outcome", "Remove an outcome"
    explanation = "The other outcomes are scaled up. A row in which it was certain is asked."

    def ask(self) -> dict[str, forms.Field]:
        return {"outcome": self.outcome("Outcome to remove"), **self.retiring()}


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
        return {"outcome": self.outcome("Outcome to rename"), "to": forms.CharField(label="New name")}


class ReorderOutcomes(NodeForm):
    op, heading = "reorder_outcomes", "Reorder outcomes"
    explanation = "Each outcome keeps its numbers. Number them in the order that you want."

    def ask(self) -> dict[str, forms.Field]:
        return {
            f"place_{i}": forms.FloatField(label=label, initial=i + 1)
            for i, label in enumerate(self.node.outcome_labels)
        }

    def stated(self) -> Json:
        places = {outcome: self.cleaned_data[f"place_{i}"] for i, outcome in enumerate(self.node.outcomes)}
        return {"outcomes": sorted(places, key=places.__getitem__)}


class EditNode(NodeForm):
    op, heading = "edit_node", "Edit titles and description"
    explanation = "People read these, and programs go on using the names. To move a node, drag it in the graph."

    def ask(self) -> dict[str, forms.Field]:
        node = self.node
        description = forms.CharField(required=False, initial=node.description, widget=forms.Textarea({"rows": 3}))
        return {"title": forms.CharField(required=False, initial=node.title), "description": description} | {
            f"title_{i}": forms.CharField(label=f"Title of the outcome “{outcome}”", required=False, initial=title)
            for i, (outcome, title) in enumerate(zip(node.outcomes, node.outcome_titles, strict=True))
        }

    def stated(self) -> Json:
        # Browsers send every line break as CR LF, which must not count as an edit.
        typed = self.cleaned_data | {"description": self.cleaned_data["description"].replace("\r\n", "\n")}
        edited = {name: text for name, text in typed.items() if text != self.fields[name].initial.strip()}
        titles = {
            outcome: edited.pop(key) for i, outcome in enumerate(self.node.outcomes) if (key := f"title_{i}") in edited
        }
        return edited | ({"outcome_titles": titles} if titles else {})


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
