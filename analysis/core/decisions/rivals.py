"""The rivals of a decision's best choices, each with the choice's lead over it as an expectation.

A change of d in an entry's log odds multiplies the probabilities of any two events by factors within e^d of each other
(Chan and Darwiche, 2002). So where a lead is gains less losses, no probability can close it with a smaller change than
log(gains / losses). The rivals are listed in the order of that bound, which lets a search leave most of them out.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.core.decisions.intervals import Interval
from groundwork.errors import TooLarge
from networks.core.folding import aligned
from networks.core.inference import Solution, with_random_decisions
from networks.core.inference.best_policy import TIE, situations
from networks.core.inference.diagrams import utility_terms
from networks.core.inference.posterior import joints
from networks.core.network import Network
from networks.core.node import Array, Node

MOST_RIVALS = 10_000
BATCH = 32
BATCH_ENTRIES = 2_000_000


@dataclass(frozen=True)
class Rival:
    """An outcome of a decision other than the chosen one, in the situation that is one row of its policy."""

    decision: str
    row: int
    outcome: int


class Rivals:
    """Every outcome of one decision that is not its best choice, in every situation, with the choice's lead over it.

    In `plain`, the later decisions follow their rules, and the others are random.
    """

    def __init__(self, diagram: Network, solution: Solution, plain: Network, decision: str) -> None:
        policy, width = solution.policies[decision], diagram[decision].width
        self.plain, self.decision, self._scope = plain, decision, (*policy.observations, decision)
        self._below = plain.descendants([decision])
        self.terms = [term for term in utility_terms(diagram) if self._below.intersection(term.parents)]
        """The utilities that the decision influences."""
        self._scopes = {term.name: tuple(dict.fromkeys(self._scope + term.parents)) for term in self.terms}
        reach, *found = joints(plain, [self._scope, *self._scopes.values()], {})
        self._joints = dict(zip(self._scopes, found, strict=True))

        choices, best = policy.choices.ravel(), policy.best.reshape(-1, width)
        rows, outcomes = np.nonzero(best.any(axis=1, keepdims=True) & (np.arange(width) != choices[:, None]))
        reach, worth = reach.reshape(-1, width)[rows, outcomes], policy.utilities.reshape(-1, width)
        leads = np.where(best[rows, outcomes], 0, reach * (worth[rows, choices[rows]] - worth[rows, outcomes]))
        stakes = sum(map(self._stakes, self.terms), np.zeros(policy.best.shape)).reshape(-1, width)
        at_stake = stakes[rows, choices[rows]] + stakes[rows, outcomes]
        bounds = 2 * np.arctanh((leads / np.where(at_stake, at_stake, np.inf)).clip(0, 1) * (1 - 1e-9))

        order = np.argsort(bounds, kind="stable")
        self._rows, self._outcomes, self._choices = rows[order], outcomes[order], choices[rows[order]]
        self.bounds: Array = bounds[order]
        """The least change in a probability's log odds with which each rival could overtake."""
        self.leads: Array = leads[order]
        self.reach: Array = reach[order]
        """The probability in `plain` of each rival, with its situation."""
        self.arises = situations(solution, decision).ravel()[self._rows] > 0

    def batches(self, entries: int, most: int = MOST_RIVALS) -> Iterator[slice]:
        """About the first `most` rivals, a few at a time, where each takes arrays of this many entries."""
        size = min(max(BATCH_ENTRIES // max(entries, 1), 1), BATCH)
        return (slice(start, start + size) for start in range(0, min(len(self.leads), most), size))

    @property
    def cells(self) -> int:
        """The size of one rival's largest function."""
        return max((found.size for found in self._joints.values()), default=1)

    def named(self, part: slice) -> list[Rival]:
        cells = zip(self._rows[part].tolist(), self._outcomes[part].tolist(), strict=True)
        return [Rival(self.decision, *cell) for cell in cells]

    def functions(self, part: slice) -> Iterator[tuple[tuple[str, ...], Array]]:
        """For each term, a scope and a function of it for each rival. Their expectations add up to minus its lead."""
        rows, sizes = self._rows[part], self.plain.sizes(self._scope)
        # For each rival, 1 where it is taken in its situation, and -1 where the choice is.
        contrasts, each = np.zeros((len(rows), *sizes)), np.arange(len(rows))
        by_row = contrasts.reshape(len(rows), -1, sizes[-1])
        by_row[each, rows, self._outcomes[part]], by_row[each, rows, self._choices[part]] = 1, -1
        for term in self.terms:
            scope = self._scopes[term.name]
            signs = contrasts.reshape(*contrasts.shape, *[1] * (len(scope) - len(sizes)))
            yield scope, signs * aligned(term.table[..., 0], term.parents, scope)

    def gains_by_entry(self, term: Node, part: slice) -> Array:
        """(rivals, entries): what each rival gains on the choice when an entry of this term rises by one."""
        scope, joint, rows = self._scopes[term.name], self._joints[term.name], self._rows[part]
        positions = aligned(np.arange(term.table.size).reshape(term.table.shape[:-1]), term.parents, scope)
        positions, gains = np.broadcast_to(positions, joint.shape), np.zeros((len(rows), term.table.size))
        sizes, each = joint.shape[: len(self._scope)], np.arange(len(rows))[:, None]
        for outcomes, sign in ((self._outcomes[part], 1), (self._choices[part], -1)):
            cells = np.unravel_index(rows * sizes[-1] + outcomes, sizes)
            gains[each, positions[cells].reshape(len(rows), -1)] += sign * joint[cells].reshape(len(rows), -1)
        return gains

    def least_lead(self, terms: Mapping[str, Interval]) -> Array:
        """For each of a batch of bounds on the terms' tables, a bound below all the leads. A tie is not below 0."""
        least, most = np.zeros((2, 1, *self.plain.sizes(self._scope)))
        for term in self.terms:
            low, high = terms[term.name]
            least = least + self._weighed(term, low + 2 * TIE * abs(low))
            most = most + self._weighed(term, high - 2 * TIE * abs(high))
        least, most = (sums.reshape(len(sums), -1, sums.shape[-1]) for sums in (least, most))
        return (least[:, self._rows, self._choices] - most[:, self._rows, self._outcomes]).min(axis=1, initial=np.inf)

    def _weighed(self, term: Node, tables: Array) -> Array:
        """For each of a batch of tables for this term, its sum with the probabilities in each situation and outcome."""
        scope = self._scopes[term.name]
        operands: list[Any] = [
            self._joints[term.name],
            [*range(len(scope))],
            tables,
            [..., *map(scope.index, term.parents)],
        ]
        return np.einsum(*operands, [..., *range(len(self._scope))])

    def _stakes(self, term: Node) -> Array:
        """Gains plus losses, for each situation and outcome.

        They are counted from the mean given all that the decision does not influence, which is alike for every outcome.
        """
        scope, joint = self._scopes[term.name], self._joints[term.name]
        table = aligned(term.table[..., 0], term.parents, scope)
        influenced = tuple(axis for axis, name in enumerate(scope) if name in self._below)
        mass = joint.sum(axis=influenced, keepdims=True)
        mean = (joint * table).sum(axis=influenced, keepdims=True) / np.where(mass, mass, 1)
        return (joint * abs(table - mean)).sum(axis=tuple(range(len(self._scope), len(scope))))


def rivals_of(diagram: Network, solution: Solution) -> list[Rivals]:
    """Those of each decision, in the order of the decisions."""
    count = sum(int(p.best.any(axis=-1).sum()) * (p.best.shape[-1] - 1) for p in solution.policies.values())
    if count > MOST_RIVALS:
        raise TooLarge(
            f"Switch points compare each best choice with each other one in every situation, which makes {count:,} "
            f"comparisons here. The limit is {MOST_RIVALS:,}."
        )
    found, plain, random = [], solution.network, with_random_decisions(diagram)
    for decision in solution.policies:
        plain = plain.with_nodes([random[decision]])  # As when it was solved: only the later decisions have rules.
        found.append(Rivals(diagram, solution, plain, decision))
    return found
