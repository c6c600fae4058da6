"""The forms for a node's scale and for the direction of an influence."""

from django import forms
from django.http import QueryDict

from elicitation.drafting.pages.form_bases import NodeForm, OperationForm, keyed
from elicitation.drafting.pages.number_fields import (
    HOW,
    MeaningField,
    meaning_as_typed,
    meaning_in,
    stated_meanings,
    typed_meanings,
)
from groundwork.shapes import Json
from networks.core.directions import direction_in_words, is_turned
from networks.core.network import Network
from networks.pages.node_fields import NodeField


def ordered_field() -> forms.Field:
    label = "The outcomes are steps of a scale, such as low, medium and high, and are listed in its order"
    return forms.BooleanField(label=label, required=False)


def unit_field() -> forms.Field:
    return forms.CharField(required=False, help_text="Such as mm, or € a year.")


class SetScale(NodeForm):
    op, heading = "set_scale", "Set order, unit and numbers"
    explanation = "A number is then valid evidence, the graph shows mean and spread, and formulas can use the node."

    def ask(self) -> dict[str, forms.Field]:
        labels = dict(zip(self.boxes, self.node.outcome_labels, strict=True))
        numbers = {name: MeaningField(label=f"“{label}” stands for", required=False) for name, label in labels.items()}
        for name in self.boxes[:1]:
            numbers[name].help_text = f"{HOW} An interval holds its low end."
        return ({"ordered": ordered_field()} if numbers else {}) | {"unit": unit_field(), **numbers}

    @property
    def boxes(self) -> list[str]:
        return [keyed("number", key) for key in self.node.outcome_keys]

    def filled_in(self) -> Json:
        """The operation that is being edited, or the present scale, or the numbers that the outcomes are named by."""
        node = self.node
        if "op" in self.given:
            return self.given | dict(zip(self.boxes, typed_meanings(self.given, node.outcomes), strict=False))
        named = list(map(meaning_in, node.outcome_labels))
        meanings = node.values or node.intervals or (() if None in named else named)
        typed = dict(zip(self.boxes, map(meaning_as_typed, meanings), strict=False))
        return {"ordered": node.ordered, "unit": node.unit, **typed}

    def carry_over(self, data: QueryDict, shown: Network) -> None:
        for text in self.without_field("number"):
            self.faults.append(f'"{text}" was typed for an outcome that is not here. Check the numbers.')

    def stated(self) -> Json:
        numbers = stated_meanings(self.node.outcomes, [self.cleaned_data[name] for name in self.boxes])
        return {key: value for key in ("ordered", "unit") if (value := self.cleaned_data.get(key))} | numbers


class SetDirection(OperationForm):
    op, heading = "set_direction", "State the direction of an influence"
    explanation = "No number changes. Rows that go against the direction are flagged to the expert and in review."

    def ask(self) -> dict[str, forms.Field]:
        rising, falling = (
            f"Later outcomes of the parent favour {end} ones of the child" for end in ("later", "earlier")
        )
        parent, child = (self.network.nodes.get(self.given.get(end, "")) for end in ("parent", "child"))
        ends = {"parent": NodeField(self.network, label="From"), "child": NodeField(self.network, label="To")}
        if parent and child and parent.outcomes:
            rising, falling = (direction_in_words(parent, child, sign) for sign in (1, -1))
            for field in ends.values():  # The choices are worded for these two.
                field.widget.attrs["readonly"] = True
        choices = [("rising", rising), ("falling", falling), ("", "No stated direction")]
        return ends | {"direction": forms.ChoiceField(choices=choices, required=False, widget=forms.RadioSelect)}

    def filled_in(self) -> Json:
        parent, child = (self.network.nodes.get(self.given.get(end, "")) for end in ("parent", "child"))
        present = parent and child and "op" not in self.given and dict(child.directions).get(parent.key)
        return {"direction": present or ""} | super().filled_in()

    def carry_over(self, data: QueryDict, shown: Network) -> None:
        super().carry_over(data, shown)
        for node in filter(None, (self.network.nodes.get(data.get(end, "")) for end in ("parent", "child"))):
            if is_turned(shown.by_key.get(node.key, node), node):
                self.faults.append(f'The outcomes of "{node.name}" are in another order here. Check the direction.')
