"""Ranks the questions by importance, and bounds how far the missing answers could move any probability.

Draw a case from the network with fillers in its open rows, and one from the fully answered network, with the same
random numbers. The two agree until one reaches an open row. So the total variation distance between the networks is
at most b, the sum of the open rows' probabilities, whatever the missing answers are. Given evidence e it is at most
b / P(e). Asking first the rows that are reached most often for each number that they cost brings b down fastest.

Even in an open row the two often agree: they part with a probability of at most the row's *slack*, the greatest
distance between its filler and any answer. So the same holds with each row's probability weighted by its slack. It
also holds for the probability of reaching any open row, which is less than their sum where one case reaches several.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from elicitation.core.open_tables import Mask
from elicitation.core.questions.fill_tables import Filled
from elicitation.core.questions.target_weights import target_weights
from elicitation.core.questions.worksheet import Worksheet
from groundwork.errors import TooLarge
from groundwork.wording import quoted
from networks.core.inference import Evidence, Impossible, marginals, probability, with_random_decisions
from networks.core.inference.evidence import masks_of
from networks.core.inference.posterior import joints
from networks.core.network import Network
from networks.core.node import Array, Indices, Node

Reach = dict[str, Array]
"""For each of some tables, the probability of each row."""

RANKING_OUTCOMES = 20
CANCELLATION = 1e-9
"""More than rounding can take from a probability that is found as one minus another."""


@dataclass(frozen=True)
class Bounds:
    """The most that the missing answers could move any probability, in some situations. All are 1 after a `refusal`."""

    prior: float
    cases: tuple[float, ...]
    """Given each of the plan's evidence cases."""
    new_outcomes: dict[tuple[str, str], float]
    """Given each new outcome, by the names of its node and itself."""
    refusal: str = ""
    """Why stopping early is not offered."""
    reassessed: dict[tuple[str, str], float] = field(default_factory=dict)
    """Given the rarest outcome of each node whose old rows are asked anew. Fillers could swamp a rare sign."""

    @property
    def worst(self) -> float:
        return max([self.prior, *self.cases, *self.new_outcomes.values(), *self.reassessed.values()])


def reach(network: Network, tables: Iterable[str], cases: Sequence[Evidence] = ()) -> Reach:
    """Each row's greatest probability under the prior and under any of the cases that can occur."""
    plain, tables = with_random_decisions(network), list(tables)
    scopes = [network[name].parents for name in tables]
    if not scopes:
        return {}
    greatest = joints(plain, scopes, {})
    for evidence in cases:
        try:
            greatest = list(map(np.maximum, greatest, joints(plain, scopes, masks_of(network, evidence))))
        except Impossible:
            continue
    return {name: found.ravel() for name, found in zip(tables, greatest, strict=True)}


def _rarest(network: Network, new: Sequence[tuple[str, str]]) -> list[Evidence]:
    """New outcomes as evidence. Each costs an inference, and it is the rare ones that the prior would neglect."""
    if len(new) > RANKING_OUTCOMES:
        new = sorted(new, key=_chances(network, new).__getitem__)[:RANKING_OUTCOMES]
    return [{name: outcome} for name, outcome in new]


def _chances(network: Network, new: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    prior = marginals(with_random_decisions(network), nodes=list(dict(new))) if new else {}
    return {(name, outcome): float(prior[name][network[name].index(outcome)]) for name, outcome in new}


def ranked(
    network: Network,
    worksheets: Mapping[str, Worksheet],
    missing: Indices,
    cases: Sequence[Evidence],
    new: Sequence[tuple[str, str]],
    targets: Sequence[str],
) -> Indices:
    """The questions that are missing, by how often their rows are reached for each number that they cost.

    With targets, what counts is how far the rows could move those.
    """
    try:
        reached = reach(network, worksheets, cases := [*cases, *_rarest(network, new)])
        reached = target_weights(network, targets, cases, reached) if targets else reached
    except TooLarge:  # A network too large for inference can still be assessed, with all its rows ranked alike.
        reached = {
            name: np.full(len(worksheet.rows), 1 / len(worksheet.rows)) for name, worksheet in worksheets.items()
        }
    worth = np.concatenate([[], *(found for name in worksheets for found in _worth(worksheets[name], reached[name]))])
    # Single precision keeps rounding from reordering questions that matter equally.
    return missing[np.argsort(-worth[missing].astype(np.float32), kind="stable")]


def _worth(worksheet: Worksheet, reached: Array) -> list[np.ndarray]:
    """For each question of each block, the reach of its rows and of those derived from them, over its size."""
    total = reached.copy()
    for formula in worksheet.formulas:
        total[formula.needs] += reached[formula.rows].sum()
    for rows, sources in reversed(worksheet.copies):
        np.add.at(total, sources, total[rows])
    return [np.bincount(block.slots, total[block.rows]) / block.size for block in worksheet.blocks]


def refusal(filled: Filled, worksheets: Mapping[str, Worksheet], needs_fit: bool) -> str:
    """Why the bound does not hold for the rows that are open, or nothing if it does."""
    averaged = [
        name
        for name, worksheet in worksheets.items()
        if any(formula.uses_ancestors for formula in worksheet.formulas)
        and not filled.network.ancestors(worksheet.node.parents).isdisjoint(filled.open)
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


def plain_bound(network: Network, filled: Filled, cases: Sequence[Evidence]) -> float:
    """The simplest bound: b, as the module defines it, over the least probability of any of the evidence cases."""
    total = _total(network, filled.open)
    least = min([1.0, *(probability(network, evidence) for evidence in cases)])
    return total / least if total < least else float(total > 0)


def _total(network: Network, weights: Mapping[str, np.ndarray]) -> float:
    reached = reach(network, weights)
    return float(sum(reached[name] @ weights[name] for name in weights))


def _reach_of_any(network: Network, open_rows: Mapping[str, Mask]) -> float:
    """The probability of reaching any open row.

    It is found by giving each table a witness: a node with the same parents, which says whether the row is open.
    """
    witnesses = []
    for name, rows in open_rows.items():
        table = np.eye(2)[rows.astype(int)].reshape(*network[name].table.shape[:-1], 2)
        witnesses.append(Node(f"\0{name}", ("closed", "open"), network[name].parents, table=table))
    return 1 - probability(network.with_nodes(witnesses), {node.name: "closed" for node in witnesses}) + CANCELLATION


def bounds(
    network: Network,
    filled: Filled,
    cases: Sequence[Evidence],
    new: Sequence[tuple[str, str]],
    reassessed: Sequence[str],
) -> Bounds:
    """The bounds with no evidence, for each case, each new outcome and each reassessed node, by the sharper b."""
    total = _total(network, filled.slack)
    if len(filled.slack) > 1:
        total = min(total, _reach_of_any(network, filled.open))

    def given(chance: float, nodes: Iterable[str]) -> float:
        if chance > 0:
            return min(1.0, total / chance)
        # Evidence that cannot occur, and that no missing answer bears on, has no probabilities to move.
        return float(total > 0 and not network.ancestors(nodes).isdisjoint(filled.slack))

    chances = _chances(network, [*new, *((name, each) for name in reassessed for each in network[name].outcomes)])
    possible = ([(name, each) for each in network[name].outcomes if chances[name, each]] for name in reassessed)
    rarest = [min(outcomes, key=chances.__getitem__) for outcomes in possible]
    return Bounds(
        min(1.0, total),
        tuple(given(probability(network, evidence), evidence) for evidence in cases),
        {outcome: given(chances[outcome], outcome[:1]) for outcome in new},
        reassessed={outcome: given(chances[outcome], outcome[:1]) for outcome in rarest},
    )
