"""The forms for the three ways to enter a constraint: a grid, a spreadsheet and JSON."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from math import isnan, nan, prod
from typing import Any, Self

import numpy as np
from django import forms
from django.core import signing
from django.http import QueryDict

from groundwork.errors import Error, Stale
from groundwork.forms import TextOrFile
from groundwork.limits import COMMENT_LENGTH, NAME_LENGTH
from groundwork.shapes import Json, Name, parse
from groundwork.wording import listed
from integration.pages.cross_table import CrossTable
from networks.core.constraint import Constraint, designs_of
from networks.core.constraint_json import FEWEST_PRIOR_CASES, MOST_CASES, read_constraints, write_constraints
from networks.core.constraint_keys import Keys, from_keys, keys_of
from networks.core.formats.bayeskeep_json.network import parse_json
from networks.core.formats.text import text_of
from networks.core.indexed_constraint import IndexedConstraint
from networks.core.inference import joint
from networks.core.network import Network
from networks.core.node import Array, Node
from networks.core.spreadsheets import Unit, read_number
from networks.pages.encoding_field import EncodingField
from networks.pages.node_fields import NodeField, Several

GRID_CELLS = 800
"""The most cells that a grid has. A larger table comes as a spreadsheet or as JSON."""
_SALT = "integration.grid"


class Naming(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, help_text="The name of an accepted constraint restates it.")
    source = forms.CharField(required=False, max_length=COMMENT_LENGTH, help_text="Where it was published or measured.")


class Weighing(forms.Form):
    """How counts are weighed against the network."""

    exact = forms.BooleanField(
        required=False,
        label="Treat counts as exact",
        help_text="Otherwise they are a study, which moves the network only as far as its size warrants.",
    )
    prior_n = forms.FloatField(
        required=False,
        min_value=FEWEST_PRIOR_CASES,
        max_value=MOST_CASES,
        label="The network counts as this many cases",
        help_text="Against a study. Leave it empty for the default, which the check shows.",
    )


DESIGN_QUESTION = "Were the row totals, or the column totals, fixed by design?"
DESIGN_UNANSWERED = "Say first whether the study fixed any of its totals by design."


def design_in_words(labels: Sequence[str]) -> str:
    """The answer that a study fixed how many cases it took of each outcome of the nodes with these labels."""
    if not labels:
        return "No. It is one sample, so it also tells how common each outcome is."
    return f"Yes, those of {listed(labels)}. The counts say nothing of how common those outcomes are."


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


class GridForm(Naming, Weighing):
    """A grid of cells to type in. Its hidden `outline` says by keys what each cell is for.

    So the numbers land on the outcomes that were shown, whatever is renamed or reordered while the page is open. The
    outline also holds the labels, with which the grid is drawn again if one of those outcomes is gone.
    """

    per = forms.TypedChoiceField(
        label="Bare numbers are", choices=[(1, "probabilities"), (100, "percentages"), (0, "counts")], coerce=int
    )

    def __init__(
        self,
        network: Network,
        keys: Keys,
        table: CrossTable,
        cells: list[str],
        cases: Sequence[str] = (),
        **options: Any,
    ) -> None:
        """`cases` is what is typed as the sample size of each combination of what is given."""
        super().__init__(**options)
        self.network, self.keys, self.table = network, keys, replace(table, numbers=(), cases=())
        size, conditions = prod(map(len, table.labels)), table.condition_names()
        self.cells = [*cells, *[""] * size][:size]
        self.sizes = list(zip(conditions, [*cases, *[""] * size], strict=False))
        if designs := [] if table.given else designs_of(table.titles):
            choices = list(enumerate(map(design_in_words, designs)))
            self.fields["design"] = forms.TypedChoiceField(
                label=DESIGN_QUESTION, choices=choices, coerce=int, required=False, widget=forms.RadioSelect
            )

    @classmethod
    def drawn(cls, network: Network, constraint: Constraint, is_new: bool) -> Self:
        """The grid for a constraint. A new one takes only its nodes and groups from it."""
        table = CrossTable.of(network, constraint)
        if is_new:
            return cls(network, keys_of(network, constraint), table, [])
        numbers, cases, initial = constraint.rows, np.array(table.cases), vars(constraint)
        if constraint.is_study:
            counts, initial = (numbers * cases[:, None]).round(6), initial | {"design": 0}
            if not (counts % 1 > 0).any() and not (counts.sum(axis=1) == 0).any():
                numbers, cases, initial = counts, np.empty(0), initial | {"per": 0}
        return cls(network, keys_of(network, constraint), table, _texts(numbers), _texts(cases), initial=initial)

    @classmethod
    def sent(cls, network: Network, data: QueryDict) -> Self:
        try:
            keys, table = signing.loads(data.get("outline", ""), salt=_SALT)
        except signing.BadSignature:
            raise Error("The grid does not say what its cells are for. Open it again.") from None
        return cls(network, keys, CrossTable(**table), data.getlist("cell"), data.getlist("n"), data=data)

    @property
    def outline(self) -> str:
        return signing.dumps([self.keys, asdict(self.table)], salt=_SALT, compress=True)

    @property
    def rows(self) -> list[tuple[tuple[str, ...], Any]]:
        """Each row's labels, and for each of its cells what is typed and what the network says now."""
        present = [nan] * len(self.cells)
        with suppress(Error):  # The network is too large to query, which is no reason not to enter a constraint.
            blank = from_keys(self.network.source, self.keys, np.ones(len(self.cells)))
            masses = IndexedConstraint.of(self.network, blank).table(joint(self.network, blank.axes).ravel())
            with np.errstate(invalid="ignore"):
                present = (masses / masses.sum(axis=1, keepdims=True)).ravel().tolist()
        return self.table.rows(list(zip(self.cells, present, strict=True)))

    def constraint(self, edited: Constraint | None) -> Constraint:
        """The typed constraint. While the numbers are those of `edited`, it keeps what a compromise softened."""
        name, source, network = self.cleaned_data["name"], self.cleaned_data["source"], self.network.source
        numbers = np.array(list(map(self._number, self.table.cell_names(), self.cells)))
        try:
            typed = from_keys(network, self.keys, numbers, name, source)
        except Error as error:
            raise Stale(f"{error} Your numbers are still below. Open a new grid in another tab for them.") from None
        typed = self._weighed(typed)
        if edited and edited.groups == typed.groups and np.array_equal(edited.table, typed.table, equal_nan=True):
            typed = replace(typed, stated=edited.stated)
        return read_constraints(network, write_constraints(network, [typed]))[0]

    def _weighed(self, typed: Constraint) -> Constraint:
        """The typed numbers as a study, if they are counts or come with a sample size."""
        sent, network = self.cleaned_data, self.network.source
        sizes = [self._size(condition, text) for condition, text in self.sizes]
        if not sent["per"]:
            sums = abs(np.nan_to_num(typed.rows)).sum(axis=1)
            if any(size not in (None, total) for size, total in zip(sizes, sums.tolist(), strict=True)):
                raise Error("The sample size is not the sum of the counts. Leave it empty, or mend one of them.")
            typed.rows[:] /= np.where(sums > 0, sums, nan)[:, None]  # a row without cases says nothing
            sizes = sums.tolist()
        elif all(size is None for size in sizes):
            return typed
        shape = write_constraints(network, [typed])[0] | {"n": sizes if typed.given else sizes[0]}
        (study,) = read_constraints(network, [shape | {"prior_n": sent["prior_n"]}])
        if sent.get("design") == "":
            raise Error(DESIGN_UNANSWERED)
        if sent.get("design"):
            study = study.with_fixed_totals(designs_of(study.variables)[sent["design"]])
        return study.as_exact() if sent["exact"] else study

    def _size(self, condition: str, text: str) -> float | None:
        if not text.strip():
            return None
        with suppress(Error):
            if not (number := read_number(text, decimal=".")).marked:
                return number.value
        raise Error(f'The sample size{f" for {condition}" if condition else ""}: "{text}" is not a number of cases.')

    def _number(self, cell: str, text: str) -> float:
        if not text.strip():
            return nan
        per = self.cleaned_data["per"]
        try:
            number = read_number(text, per) if per else read_number(text, decimal=".")
            if not per and (number.marked or number.value % 1 or "." in text):
                raise Error(f'"{text}" is not a count. Write it like 1900.')
        except Error as error:
            raise Error(f"The cell {cell}: {error}") from None
        return number.value


def _texts(numbers: Array) -> list[str]:
    return ["" if isnan(n) else np.format_float_positional(n, trim="-") for n in numbers.ravel().tolist()]


class JsonForm(TextOrFile):
    def __init__(self, *data: Any, **options: Any) -> None:
        super().__init__(*data, **options)
        self.fields["text"].label = "One constraint, or a list of them"

    def constraints(self, network: Network) -> tuple[Constraint, ...]:
        content = self.content()
        stated = parse_json(content if isinstance(content, str) else text_of(content))
        return read_constraints(network, [stated] if isinstance(stated, dict) else stated)


class SheetForm(Naming, Weighing, TextOrFile):
    kind = forms.ChoiceField(
        label="The table is",
        required=False,
        choices=[("", "as its headings or sums suggest"), ("joint", "joint: all its numbers make one whole")],
    )
    unit = forms.ChoiceField(
        label="Its numbers are",
        required=False,
        choices=[("", "as their sums suggest"), *((unit.value, unit.value) for unit in Unit)],
    )
    encoding = EncodingField()
    design = forms.CharField(required=False, strip=False)
    """The answer to the preview's question: the names of the nodes whose totals were fixed, as a JSON list."""

    def __init__(self, network: Network, *data: Any, **options: Any) -> None:
        super().__init__(*data, **options)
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

    def data_sent(self) -> bytes:
        content = self.content()
        return content.encode(errors="replace") if isinstance(content, str) else content

    def options(self) -> Json:
        """The keywords for `read_sheet`. All groups are named, since the reading may be entered after a reorder."""
        sent = self.cleaned_data
        options = {key: sent[key] for key in ("name", "source", "given", "unit", "nodes", "exact", "prior_n")}
        with suppress(ValueError, RecursionError, Error):
            options["fixed"] = parse(list[Name], json.loads(sent["design"]), "The design")
        encoding = sent["encoding"] if sent["file"] else "utf-8"
        return options | {"joint": bool(sent["kind"]), "encoding": encoding, "all_groups": True, "will_ask": True}
