"""A constraint laid out as a cross table: a column for each outcome of its last variable, and rows for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import nan
from typing import Any, Self

import numpy as np

from groundwork.shapes import Json
from groundwork.wording import assignments, listed, quoted
from networks.core.constraint import Constraint
from networks.core.network import Network


@dataclass(frozen=True)
class CrossTable:
    """It holds only words and numbers, so it can be drawn when the network no longer has its nodes."""

    titles: list[str]
    """What each axis is called."""
    labels: list[list[str]]
    """For each axis, what each of its positions is called."""
    given: int
    """How many of the axes, from the first, are given."""
    left_out: str = ""
    """The outcomes that the constraint says nothing about, in words."""
    numbers: Sequence[float] = ()
    cases: Sequence[float] = ()
    """For a study, the number of cases behind each combination of what is given."""

    @classmethod
    def of(cls, network: Network, constraint: Constraint) -> Self:
        nodes = [network[name] for name in constraint.axes]
        labels = [
            [" or ".join(map(node.label_of, group)) for group in groups]
            for node, groups in zip(nodes, constraint.groups, strict=True)
        ]
        gaps = [f"{quoted(map(n.label_of, found))} of {n.label}" for n in nodes if (found := constraint.left_out(n))]
        numbers, cases = (
            constraint.table.ravel().tolist(),
            [] if constraint.n is None else constraint.n.ravel().tolist(),
        )
        return cls([node.label for node in nodes], labels, len(constraint.given), listed(gaps), numbers, cases)

    @classmethod
    def of_json(cls, constraint: Json) -> Self:
        """From a constraint as JSON, with all its groups."""
        given = constraint.get("given", [])
        titles = [*given, *constraint["variables"]]
        labels = [list(map(" or ".join, constraint["groups"][name])) for name in titles]
        numbers, cases = [nan if n is None else n for n in constraint["table"]], constraint.get("n", [])
        cases = [n or 0 for n in cases] if isinstance(cases, list) else [cases]
        return cls(titles, labels, len(given), numbers=numbers, cases=cases)

    @property
    def about(self) -> str:
        """What the table gives, such as `Fever and Cough, given Illness`."""
        given, variables = self.titles[: self.given], self.titles[self.given :]
        return listed(variables) + (f", given {listed(given)}" if given else "")

    @property
    def total_cases(self) -> float:
        return sum(self.cases)

    @property
    def number_rows(self) -> list[tuple[tuple[str, ...], Sequence[tuple[float, float, float]]]]:
        """Each cell's number, and in a study its count and that of its row."""
        cases = np.repeat(self.cases or [0], len(self.numbers) // max(len(self.cases), 1)).tolist()
        return self.rows([(number, number * n, n) for number, n in zip(self.numbers, cases, strict=True)])

    def condition_names(self) -> list[str]:
        """Each combination of what is given, in words. A joint table has one, which is empty."""
        return [
            assignments(dict(zip(self.titles, labels, strict=False))) for labels in product(*self.labels[: self.given])
        ]

    def rows(self, cells: Sequence[Any]) -> list[tuple[tuple[str, ...], Sequence[Any]]]:
        """The flat `cells` in rows, each with its labels."""
        width = len(self.labels[-1])
        return [(labels, cells[i * width : (i + 1) * width]) for i, labels in enumerate(product(*self.labels[:-1]))]

    def cell_names(self) -> list[str]:
        """Each cell in words, such as `season = dry, rain = none`."""
        return [assignments(dict(zip(self.titles, labels, strict=True))) for labels in product(*self.labels)]
