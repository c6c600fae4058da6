"""The order of the questions, and the bound that lets an engineer stop before the last.

Draw a case from the network with fillers in its open rows, and one from the fully answered network, with the same
random numbers. The two agree until one reaches an open row. So the total variation distance between the networks is
at most b, the sum of the open rows' probabilities, whatever the missing answers are. Given evidence e it is at most
b / P(e). Asking first the rows that are reached most often for each number that they cost brings b down fastest.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from elicitation.core.changes import Mask
from elicitation.core.worksheet import Worksheet
from networks.core.inference import Evidence, Impossible, marginals, probability, with_random_decisions
from networks.core.inference.findings import findings_of
from networks.core.inference.posterior import joints
from networks.core.network import Network
from networks.core.node import Array

Reach = dict[str, Array]
"""For each of some tables, the probability of each row."""


@dataclass(frozen=True)
class Bounds:
    """The most that the missing answers could move any probability. All are 1 where there is a `refusal`."""

    prior: float
    cases: tuple[float, ...]
    """Given each of the plan's evidence cases."""
    new_outcomes: dict[tuple[str, str], float]
    """Given each new outcome, by the names of its node and itself."""
    refusal: str = ""
    """Why stopping early is not offered."""

    @property
    def worst(self) -> float:
        return max([self.prior, *self.cases, *self.new_outcomes.values()])


def reach(network: Network, tables: Iterable[str], cases: Sequence[Evidence] = ()) -> Reach:
    """Each row's greatest probability under the prior and under any of the cases that can occur."""
    plain, tables = with_random_decisions(network), list(tables)
    scopes = [network[name].parents for name in tables]
    greatest = joints(plain, scopes, {})
    for evidence in cases:
        try:
            greatest = list(map(np.maximum, greatest, joints(plain, scopes, findings_of(network, evidence))))
        except Impossible:
            continue
    return {name: found.ravel() for name, found in zip(tables, greatest, strict=True)}


def importance(sheet: Worksheet, reached: Array) -> list[Array]:
    """For each question of each block, how often its rows and the rows derived from them are reached, per number."""
    total = reached.copy()
    for formula in sheet.formulas:
        total[formula.needs] += reached[formula.rows].sum()
    for rows, sources in reversed(sheet.copies):
        np.add.at(total, sources, total[rows])
    return [np.bincount(block.slots, total[block.rows]) / block.size for block in sheet.blocks]


def bounds(
    network: Network, open_rows: Mapping[str, Mask], cases: Sequence[Evidence], new: Sequence[tuple[str, str]]
) -> Bounds:
    reached = reach(network, open_rows)
    total = float(sum(reached[name][rows].sum() for name, rows in open_rows.items()))

    def given(chance: float, nodes: Iterable[str]) -> float:
        if chance > 0:
            return min(1.0, total / chance)
        # Evidence that cannot occur, and that no missing answer bears on, has no probabilities to move.
        return float(total > 0 and not network.ancestors(nodes).isdisjoint(open_rows))

    prior = marginals(network, nodes={name for name, _ in new}) if new else {}
    return Bounds(
        min(1.0, total),
        tuple(given(probability(network, evidence), evidence) for evidence in cases),
        {(name, outcome): given(float(prior[name][network[name].index(outcome)]), [name]) for name, outcome in new},
    )
