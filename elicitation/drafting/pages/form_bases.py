"""The base classes of the operations' forms, which name nodes and outcomes by key and never by position or name.

A form may be sent to another network than the one that it was drawn from, such as a newer version, or one of the
user's open requests. Keys mean the same in both. Whatever the other network lacks is refused, and never skipped.
"""

from typing import Any, ClassVar
from urllib.parse import quote

from django import forms
from django.http import QueryDict

from elicitation.core.plan import Plan
from elicitation.core.working_copy import WorkingCopy
from elicitation.drafting.pages.number_fields import stated_meanings, typed_meanings
from elicitation.drafting.pages.outcome_names import OutcomeNames, as_typed
from groundwork.errors import Error
from groundwork.shapes import Json
from networks.core.network import Network
from networks.core.node import Node
from networks.pages.node_fields import NodeField, node_called


class OperationForm(forms.Form):
    """Gathers one operation as JSON. Whether the operation can be done is for the plan to say."""

    op: ClassVar[str]
    heading: ClassVar[str]
    explanation: ClassVar[str]
    only_edits: ClassVar[bool] = False
    """Whether a new operation of this kind starts from another page, so that the form is not offered for one."""
    unasked: ClassVar[tuple[str, ...]] = ()
    """The operation's keys that have no field. An edit keeps their values."""
    numbered: ClassVar[str] = "outcomes"
    """The key with the outcomes whose values or intervals are typed in the field `numbers`, if there is one."""
    layout: ClassVar[str] = ""
    """A template that arranges the fields, if they are not simply listed."""

    @classmethod
    def starting_from(cls, working_copy: WorkingCopy, given: Json) -> Json:
        """What a new operation's form is filled in from, once its node is chosen."""
        return given

    def __init__(self, network: Network, given: Json, data: QueryDict | None = None, shown: Network | None = None):
        """`given` is the operation that is being edited, or as much of a new one as is settled, in `network`'s names.

        `shown` is the network that the form was drawn from, if that is not `network`.
        """
        super().__init__(None if data is None else data.copy())
        self.network, self.given = network, given
        self.faults: list[str] = []
        self.fields.update(self.ask())
        self.initial = self.filled_in()
        if self.is_bound:
            self.carry_over(self.data, shown or network)  # type: ignore[arg-type]

    def ask(self) -> dict[str, forms.Field]:
        """The fields. By default, each is named after a key of the operation."""
        return {}

    def filled_in(self) -> Json:
        """The fields' initial values, from `given`."""
        return {
            key: as_typed(value) if isinstance(self.fields.get(key), OutcomeNames) else value
            for key, value in self.given.items()
        } | {"numbers": typed_meanings(self.given, self.given.get(self.numbered, ()))}

    def stated(self) -> Json:
        """The operation's keys, from the fields' values."""
        stated = {key: value for key, value in self.cleaned_data.items() if value not in (None, "", [])}
        numbers = stated.pop("numbers", ())
        return stated | stated_meanings(stated.get(self.numbered, ()), numbers)

    def operations(self) -> list[Json]:
        unasked = {key: self.given[key] for key in self.unasked if key in self.given}
        return [{"op": self.op, **unasked, **self.stated()}]

    def preview(self, plan: Plan) -> Json:
        """What drafting/preview.html shows of the plan besides its cost."""
        return {}

    def carry_over(self, data: QueryDict, shown: Network) -> None:
        """Rewrite what was sent so that it means in `network` what it meant in `shown`."""
        for name, field in self.fields.items():
            if isinstance(getattr(field, "each", field), NodeField):
                data.setlist(name, [self._name_now(text, shown) for text in data.getlist(name) if text.strip()])

    def _name_now(self, text: str, shown: Network) -> str:
        try:
            meant = node_called(shown, text if text in shown else text.strip())
        except Error:
            return text
        if node := self.network.by_key.get(meant.key):
            return node.name
        self.faults.append(f'The node "{meant.name}" that the form offered is not here. Check the names.')
        return text

    def clean(self) -> None:
        for fault in self.faults:
            self.add_error(None, fault)
        if not self.errors:
            try:
                self.stated()  # which refuses fields that do not go together
            except Error as error:
                self.add_error(None, str(error))


class NodeForm(OperationForm):
    """A form for an operation on one node, which is chosen first since the fields depend on it."""

    @property
    def node(self) -> Node:
        return self.network[self.given["node"]]

    def filled_in(self) -> Json:
        outcome = self.given.get("outcome")
        return super().filled_in() | ({"outcome": self.node.key_of(outcome)} if outcome else {})

    def operations(self) -> list[Json]:
        (operation,) = super().operations()
        retired = [{"op": "retire_constraint", "name": name} for name in operation.pop("retire", ())]
        return [{"op": self.op, "node": self.node.name} | operation, *retired]

    def retiring(self) -> dict[str, forms.Field]:
        """A field for retiring the constraints on the node, if it has any."""
        names = [(c.name, c.name) for c in self.network.constraints if self.node.name in c.axes]
        field = forms.MultipleChoiceField(
            label="Also retire these constraints",
            choices=names,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="A constraint that cannot follow the change must be retired.",
        )
        return {"retire": field} if names else {}

    def without_field(self, prefix: str) -> list[str]:
        """The values that were sent under `keyed(prefix, ...)` for a node or an outcome that is not here."""
        strays = (name for name in self.data if name.startswith(f"{prefix}-") and name not in self.fields)
        return [self.data[name] for name in strays if self.data[name] != self.data.get(f"initial-{name}", "")]


def keyed(prefix: str, key: str) -> str:
    """The name of the field for the node or the outcome with this key."""
    return f"{prefix}-{quote(key, safe='')}"


def outcome_choice(
    node: Node, label: str, field: Any = forms.TypedChoiceField, blank: str = "anything", **options: Any
) -> forms.Field:
    """A choice that is sent as an outcome's key, and cleaned to its name. If optional, it also offers `blank`."""
    choices = list(zip(node.outcome_keys, node.outcome_labels, strict=True))
    return field(
        label=label,
        choices=choices if options.get("required", True) or not blank else [("", blank), *choices],
        coerce=dict(zip(node.outcome_keys, node.outcomes, strict=True)).get,
        error_messages={"invalid_choice": 'The outcome "%(value)s" has been split, merged or removed. Choose again.'},
        **options,
    )
