"""The three ways to enter constraints: a grid, a spreadsheet and JSON. Each ends in `read_constraints`."""

from math import isnan, prod
from typing import Any

import numpy as np
from django import forms

from groundwork.errors import Error
from groundwork.forms import TextOrFile
from groundwork.limits import COMMENT_LENGTH, NAME_LENGTH
from groundwork.wording import assignments
from networks.core.constraint import Constraint
from networks.core.constraint_json import read_constraints
from networks.core.formats.native import parsed
from networks.core.formats.text import text_of
from networks.core.network import Network
from networks.core.node import Node
from networks.core.spreadsheets import ConstraintReading, Unit, read_cells, read_constraint, read_number
from networks.forms import NodeField, Several

GRID_CELLS = 800
"""Nobody types more."""


class Naming(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, help_text="The name of an accepted constraint restates it.")
    source = forms.CharField(required=False, max_length=COMMENT_LENGTH, help_text="Where it was published or measured.")


class AxesForm(forms.Form):
    """Which nodes a grid runs over. Outcomes that are given the same group number share a cell."""

    def __init__(self, network: Network, data: Any) -> None:
        super().__init__(data)
        self.network = network
        self.fields["variables"] = Several(NodeField(network), "Node", 2, label="It gives probabilities for")
        self.fields["given"] = Several(
            NodeField(network),
            "Given node",
            label="Given",
            required=False,
            help_text="For a conditional table, such as a test's results given the disease.",
        )

    def blank(self) -> Constraint:
        """A uniform constraint over the chosen nodes, which shows that they can have one."""
        variables, given = self.cleaned_data["variables"], self.cleaned_data["given"]
        groups = {node.name: _groups(marked) for node, marked in self.grouping()}
        if (cells := prod(map(len, groups.values()))) > GRID_CELLS:
            raise Error(f"That grid would have {cells:,} cells. Bring a table of over {GRID_CELLS} as a spreadsheet.")
        table = [1 / max(prod(len(groups[name]) for name in variables), 1)] * cells
        stated = {"name": "new", "variables": variables, "given": given, "groups": groups, "table": table}
        return read_constraints(self.network, [stated])[0]

    def grouping(self) -> list[tuple[Node, list[tuple[str, str]]]]:
        """Each node, with its outcomes and what is typed as the group of each. At first each has its own."""
        grouping = []
        for name in self.cleaned_data["given"] + self.cleaned_data["variables"]:
            node, typed = self.network[name], self.data.getlist(f"groups:{name}")  # type: ignore[attr-defined]
            marks = typed if len(typed) == len(node.outcomes) else map(str, range(1, len(node.outcomes) + 1))
            grouping.append((node, list(zip(node.outcomes, marks, strict=True))))
        return grouping


def _groups(marked: list[tuple[str, str]]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for outcome, mark in marked:
        if mark.strip():
            groups.setdefault(mark.strip(), []).append(outcome)
    return list(groups.values())


class GridForm(Naming):
    per = forms.TypedChoiceField(
        label="Bare numbers are", choices=[(1, "probabilities"), (100, "percentages")], coerce=int
    )

    def __init__(self, network: Network, outline: Constraint, data: Any, is_new: bool) -> None:
        super().__init__(data, initial={} if is_new else vars(outline))
        self.network, self.outline = network, outline
        numbers = outline.table.ravel().tolist()
        shown = ["" if is_new or isnan(number) else np.format_float_positional(number, trim="-") for number in numbers]
        self.cells: list[str] = data.getlist("cell") if data else shown

    def constraint(self) -> Constraint:
        outline = self.outline
        stated = {
            "name": self.cleaned_data["name"],
            "source": self.cleaned_data["source"],
            "variables": outline.variables,
            "given": outline.given,
            "groups": dict(zip(outline.axes, outline.groups, strict=True)),
            "table": [self._number(index, text) for index, text in enumerate(self.cells[: outline.table.size])],
        }
        return read_constraints(self.network, [stated])[0]

    def _number(self, index: int, text: str) -> float | None:
        try:
            return read_number(text, self.cleaned_data["per"])[0] if text.strip() else None
        except Error as error:
            raise Error(f"The cell {assignments(self.outline.cell(index))}: {error}") from None


class JsonForm(TextOrFile):
    def __init__(self, *data: Any) -> None:
        super().__init__(*data)
        self.fields["text"].label = "One constraint, or a list of them"

    def constraints(self, network: Network) -> tuple[Constraint, ...]:
        content = self.content()
        stated = parsed(content if isinstance(content, str) else text_of(content))
        return read_constraints(network, [stated] if isinstance(stated, dict) else stated)


class SheetForm(Naming, TextOrFile):
    kind = forms.ChoiceField(
        label="The table is",
        required=False,
        choices=[("", "as its sums suggest"), ("joint", "joint: all its numbers make one whole")],
    )
    unit = forms.TypedChoiceField(
        label="Its numbers are",
        required=False,
        choices=[("", "as their sums suggest"), *((unit.value, unit.value) for unit in Unit)],
        coerce=Unit,
        empty_value=None,
    )

    def __init__(self, network: Network, *data: Any) -> None:
        super().__init__(*data)
        self.network = network
        self.fields["text"].label = "Paste the cells, with their headings"
        self.fields["given"] = Several(
            NodeField(network), "Given node", label="Or it is conditional, given", required=False
        )
        self.fields["nodes"] = Several(
            NodeField(network),
            "Node",
            label="Its nodes, first down and then across",
            required=False,
            help_text="Needed only where the headings do not name them.",
        )

    def reading(self) -> ConstraintReading:
        stated = self.cleaned_data
        given = stated["given"] or ([] if stated["kind"] else None)
        options = {"given": given, "unit": stated["unit"], "nodes": stated["nodes"]}
        return read_constraint(read_cells(self.content()), self.network, stated["name"], **options)
