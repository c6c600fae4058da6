"""The order of the questions, and the bound that lets an engineer stop before the last.

Draw a case from the network with fillers in its open rows, and one from the fully answered network, with the same
random numbers. The two agree until one reaches an open row. So the total variation distance between the networks is
at most b, the sum of the open rows' probabilities, whatever the missing answers are. Given evidence e it is at most
b / P(e). Asking first the rows that are reached most often for each number that they cost brings b down fastest.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from elicitation.core.changes import Indices, Mask
from elicitation.core.filling import Filled
from elicitation.core.worksheet import Worksheet
from groundwork.errors import TooLarge
from groundwork.wording import quoted
from networks.core.inference import Evidence, Impossible, marginals, probability, with_random_decisions
from networks.core.inference.findings import findings_of
from networks.core.inference.posterior import joints
from networks.core.network import Network
from networks.core.node import Array

Reach = dict[str, Array]
"""For each of some tables, the probability of each row."""

RANKING_OUTCOMES = 20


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
    if not scopes:
        return {}
    greatest = joints(plain, scopes, {})
    for evidence in cases:
        try:
            greatest = list(map(np.maximum, greatest, joints(plain, scopes, findings_of(network, evidence))))
        except Impossible:
            continue
    return {name: found.ravel() for name, found in zip(tables, greatest, strict=True)}


def rarest(network: Network, new: Sequence[tuple[str, str]]) -> list[Evidence]:
    """New outcomes as evidence. Each costs an inference, and it is the rare ones that the prior would neglect."""
    if len(new) > RANKING_OUTCOMES:
        new = sorted(new, key=_chances(network, new).__getitem__)[:RANKING_OUTCOMES]
    return [{name: outcome} for name, outcome in new]


def _chances(network: Network, new: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    prior = marginals(with_random_decisions(network), nodes=list(dict(new))) if new else {}
    return {(name, outcome): float(prior[name][network[name].index(outcome)]) for name, outcome in new}


class Ranking:
    """The questions that are missing, by how often their rows are reached for each number that they cost."""

    def __init__(
        self,
        network: Network,
        sheets: Mapping[str, Worksheet],
        missing: Indices,
        cases: Sequence[Evidence],
        new: Sequence[tuple[str, str]],
    ) -> None:
        try:
            reached = reach(network, sheets, [*cases, *rarest(network, new)])
        except TooLarge:  # A network too large for inference can still be assessed, with all its rows ranked alike.
            reached = {name: np.full(len(sheet.rows), 1 / len(sheet.rows)) for name, sheet in sheets.items()}
        self.blocks = [block for sheet in sheets.values() for block in sheet.blocks]
        self.block_of = np.repeat(np.arange(len(self.blocks)), np.array([*map(len, self.blocks)], np.intp))
        self.reach = np.concatenate([[], *(at for name in sheets for at in _of_questions(sheets[name], reached[name]))])
        worth = self.reach / np.array([block.size for block in self.blocks])[self.block_of]
        # Single precision keeps rounding from reordering questions that matter equally.
        self.order: Indices = missing[np.argsort(-worth[missing].astype(np.float32), kind="stable")]

    def needed(self, target: float) -> Counter[str]:
        """For each table, the numbers that would be asked before the reach of the rest falls to `target`."""
        left = np.cumsum(self.reach[self.order[::-1]])[::-1]
        counts = np.bincount(self.block_of[self.order[left > target]], minlength=len(self.blocks))
        needed: Counter[str] = Counter()
        for block, count in zip(self.blocks, counts.tolist(), strict=True):
            needed[block.node.name] += count * block.size
        return needed


def _of_questions(sheet: Worksheet, reached: Array) -> list[np.ndarray]:
    """For each question of each block, how often its rows, and the rows derived from them, are reached."""
    total = reached.copy()
    for formula in sheet.formulas:
        total[formula.needs] += reached[formula.rows].sum()
    for rows, sources in reversed(sheet.copies):
        np.add.at(total, sources, total[rows])
    return [np.bincount(block.slots, total[block.rows]) for block in sheet.blocks]


def refusal(filled: Filled, sheets: Mapping[str, Worksheet], needs_fit: bool) -> str:
    """Why the bound does not hold for the rows that are open, or nothing if it does."""
    averaged = [
        name
        for name, sheet in sheets.items()
        if any(formula.uses_ancestors for formula in sheet.formulas)
        and not filled.network.ancestors(sheet.node.parents).isdisjoint(filled.open)
    ]
    if filled.network.is_influence_diagram:
        reason = "in an influence diagram any missing number could change the best policy"
    elif needs_fit:
        reason = "the constraints must be fitted again, and the fit could magnify a filler"
    elif averaged:
        reason = f"rows of {quoted(averaged)} are derived from an average that depends on a filler"
    else:
        return ""
    return f"Stopping early is not offered, since {reason}. Answer the remaining questions."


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

    return Bounds(
        min(1.0, total),
        tuple(given(probability(network, evidence), evidence) for evidence in cases),
        {outcome: given(chance, outcome[:1]) for outcome, chance in _chances(network, new).items()},
    )
