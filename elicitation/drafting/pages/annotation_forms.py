"""The forms for colours, groups, references, and the reasons for arcs."""

from typing import get_args

from django import forms

from elicitation.drafting.pages.form_bases import NodeForm, OperationForm
from groundwork.shapes import Json
from networks.core.node import Colour
from networks.pages.node_fields import NodeField, Several


class _SomeNodesForm(OperationForm):
    """Sets one field of several nodes. Opened from a node's panel, it starts with that node as it is."""

    def nodes_field(self) -> forms.Field:
        return Several(NodeField(self.network), "Node", label="Nodes")

    def filled_in(self) -> Json:
        node = self.network.nodes.get(self.given.get("node", ""))
        return ({"nodes": [node.name], "colour": node.colour, "group": node.group} if node else {}) | self.given


class SetColour(_SomeNodesForm):
    op, heading = "set_colour", "Colour nodes"
    explanation = "Colours show in the graph and in its pictures. No number changes."

    def ask(self) -> dict[str, forms.Field]:
        choices = [(colour, colour.capitalize() or "No colour") for colour in get_args(Colour)]
        return {"nodes": self.nodes_field(), "colour": forms.ChoiceField(choices=choices, required=False)}


class SetGroup(_SomeNodesForm):
    op, heading = "set_group", "Put nodes in a group"
    explanation = "A group can be folded into one box in the graph. No number changes."

    def ask(self) -> dict[str, forms.Field]:
        how = "A new name, or that of a group to join. Leave it empty to take the nodes out of their groups."
        return {"nodes": self.nodes_field(), "group": forms.CharField(required=False, help_text=how)}


class SetReferences(NodeForm):
    op, heading = "set_references", "Edit references"
    explanation = "The sources of a node's outcomes and numbers. They show in its panel in the graph."

    def ask(self) -> dict[str, forms.Field]:
        how = "Each is a citation or a web address."
        return {"references": Several(forms.CharField(), "Reference", required=False, help_text=how)}

    def filled_in(self) -> Json:
        return self.given if "op" in self.given else {"references": list(self.node.references)}


class SetReason(OperationForm):
    op, heading = "set_reason", "Give the reason for an arc"
    explanation = "Why one node depends on the other. It shows in the arc's panel in the graph."

    def ask(self) -> dict[str, forms.Field]:
        return {
            "parent": NodeField(self.network, label="From"),
            "child": NodeField(self.network, label="To"),
            "reason": forms.CharField(required=False, widget=forms.Textarea({"rows": 3})),
        }

    def filled_in(self) -> Json:
        parent, child = (self.network.nodes.get(self.given.get(end, "")) for end in ("parent", "child"))
        present = parent and child and "op" not in self.given and dict(child.reasons).get(parent.key)
        return {"reason": present or ""} | self.given
