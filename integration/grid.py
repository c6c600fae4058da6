"""A constraint as a cross table: a column for each outcome of its last variable, and a row for each of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from groundwork.wording import listed
from networks.core.constraint import Constraint
from networks.core.inference import joint
from networks.core.network import Network
from networks.core.targets import Target


@dataclass(frozen=True)
class Grid:
    network: Network
    constraint: Constraint

    @cached_property
    def labels(self) -> list[list[str]]:
        """For each axis, what each of its positions is called."""
        nodes = (self.network[name] for name in self.constraint.axes)
        return [
            [" or ".join(node.label_of(outcome) for outcome in group) for group in groups]
            for node, groups in zip(nodes, self.constraint.groups, strict=True)
        ]

    @property
    def titles(self) -> list[str]:
        return [self.network[name].label for name in self.constraint.axes]

    @property
    def about(self) -> str:
        """`Fever and Cough, given Illness`."""
        given, variables = self.titles[: len(self.constraint.given)], self.titles[len(self.constraint.given) :]
        return listed(variables) + (f", given {listed(given)}" if given else "")

    def rows(self, cells: Sequence[Any]) -> list[tuple[tuple[str, ...], Sequence[Any]]]:
        """The flat `cells` in rows, each with its labels."""
        width = len(self.labels[-1])
        return [(labels, cells[i * width : (i + 1) * width]) for i, labels in enumerate(product(*self.labels[:-1]))]

    @property
    def stated(self) -> list[tuple[tuple[str, ...], Sequence[float]]]:
        return self.rows(self.constraint.table.ravel().tolist())

    def present(self) -> list[float]:
        """What the network now says of each cell, which is NaN in a row that cannot occur."""
        table = Target.of(self.network, self.constraint).table(joint(self.network, self.constraint.axes).ravel())
        with np.errstate(invalid="ignore"):
            return (table / table.sum(axis=1, keepdims=True)).ravel().tolist()
