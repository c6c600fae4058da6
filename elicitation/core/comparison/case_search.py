"""Searches two versions of a network for the evidence under which a probability differs most.

Single findings are tried first, and the best are grown to two or three. The evidence always has a probability of at
least `LIKELY` in both versions.

Two facts keep this cheap. A query given x yields P(x, f) for every finding f, and so both P(f | x) and P(x | f). And
P(x, f) can differ only if the change reaches x or f. So one query for each outcome that the change reaches covers
every pair, and two more find the best finding to add to a case.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from elicitation.core.comparison.matching import Match
from networks.core.inference.batches import marginals_given_each
from networks.core.inference.compiled import compiled
from networks.core.inference.evidence import Masks
from networks.core.network import Network
from networks.core.node import Array

LIKELY = 0.01 - 1e-12
"""One in a hundred, allowing for rounding."""
NEGLIGIBLE = 1e-7
MOST_SHIFTS = 5
MOST_FINDINGS = 3
MOST_GROWN = 24
GAIN = 1.05
"""A further finding has to make the shift this much larger, or it only makes the case harder to read."""

Versions = Sequence[Network]
"""The network before and after."""
Findings = tuple[int, ...]
"""Indices into a search's matches."""


class _Case(NamedTuple):
    """A target and findings, as indices into a search's matches."""

    size: float
    target: int
    findings: Findings
    probability: Array
    """Of the findings, before and after."""


class CaseSearch:
    """A search among the `matches` of two networks of chance nodes. A `setting` of a decision is part of every case."""

    def __init__(self, versions: Versions, matches: list[Match], setting: Match | None = None) -> None:
        self.versions, self.matches = versions, matches
        self.settings = [setting] if setting else []
        self.nodes = np.unique([match.key for match in matches], return_inverse=True)[1]
        self.places = [self._places(side) for side in (0, 1)]

    def run(self, near: Mapping[str, float], queries: int) -> Iterator[tuple[Match, list[Match], float, float]]:
        """The best case of each of a few nodes, as its target, its findings and the two probabilities.

        `near` ranks the nodes that the change reaches. At most `queries` of their outcomes are tried singly.
        """
        cases = self._spread(self._singles(near, queries), min(max(queries // 12, MOST_SHIFTS), MOST_GROWN))
        growing = cases
        while growing := self._grown([c for c in growing if len(self.settings) + len(c.findings) < MOST_FINDINGS]):
            cases = cases + growing
        if not (best := self._spread(cases, MOST_SHIFTS)):
            return
        found = self._joints([case.findings for case in best], np.ones((2, len(best))))
        for case, (then, now) in zip(best, found.swapaxes(0, 1), strict=True):
            # Two outcomes move alike, so the choice is made again: one that was not split, and the first listed.
            target = min(
                np.flatnonzero(self.nodes == self.nodes[case.target]),
                key=lambda i: (-round(abs(now[i] - then[i]), 10), len(self.matches[i].outcomes[1])),
            )
            findings = self.settings + [self.matches[i] for i in case.findings]
            yield self.matches[target], findings, min(then[target], 1.0), min(now[target], 1.0)

    def _singles(self, near: Mapping[str, float], queries: int) -> Iterator[_Case]:
        """The cases with no finding, the best finding for each target, and the best target for each finding."""
        prior = self._joints([()], np.ones((2, 1)))[:, 0]
        moved = abs(prior[1] - prior[0])
        yield from (_Case(size, target, (), np.ones(2)) for target, size in enumerate(moved.tolist()))
        # A rare outcome is no finding, and as a target it cannot move far.
        promise = np.array([near.get(match.key, 0) for match in self.matches]) * np.minimum(prior.max(0) / LIKELY, 1)
        (reached,) = np.nonzero([match.key in near for match in self.matches] & (prior.max(0) > NEGLIGIBLE * LIKELY))
        tried = reached[np.argsort(-(promise + moved)[reached], kind="stable")[:queries]]
        if not tried.size:
            return
        pairs = self._joints([(i,) for i in tried.tolist()], prior[:, tried])
        apart = self.nodes[tried, None] != self.nodes
        everything = np.arange(len(self.matches))
        for sizes, findings, targets in [
            (_sizes(pairs, prior[:, tried, None]) * apart, tried, everything),
            ((_sizes(pairs, prior[:, None]) * apart).T, everything, tried),
        ]:
            for row, column in [*enumerate(sizes.argmax(1)), *zip(sizes.argmax(0), range(len(targets)), strict=True)]:
                yield _Case(sizes[row, column], targets[column], (findings[row],), prior[:, findings[row]])

    def _grown(self, cases: list[_Case]) -> list[_Case]:
        """The cases that one more finding improves, each with the best such finding."""
        if not cases:
            return []
        alone = self._joints([case.findings for case in cases], np.array([case.probability for case in cases]).T)
        of_targets = alone[:, range(len(cases)), [case.target for case in cases]]
        with_target = self._joints([(*case.findings, case.target) for case in cases], of_targets)
        grown = []
        for row, (case, sizes) in enumerate(zip(cases, _sizes(with_target, alone), strict=True)):
            sizes[np.isin(self.nodes, self.nodes[[case.target, *case.findings]])] = 0
            if sizes[best := int(sizes.argmax())] > GAIN * case.size:
                grown.append(_Case(sizes[best], case.target, (*case.findings, best), alone[:, row, best]))
        return grown

    def _spread(self, cases: Iterable[_Case], count: int) -> list[_Case]:
        """Choose cases that differ: the best of each of the nodes that move most, then their second best, and so on."""
        turns: dict[tuple[int, Findings], tuple[int, _Case]] = {}
        taken: Counter[int] = Counter()
        moving = (case for case in cases if case.size > NEGLIGIBLE)
        for case in sorted(moving, key=lambda case: (-round(float(case.size), 10), len(case.findings))):
            node = self.nodes[case.target]
            if (node, case.findings) not in turns and (node in taken or len(taken) < 2 * MOST_SHIFTS):
                turns[node, case.findings] = taken[node], case
                taken[node] += 1
        return [case for _, case in sorted(turns.values(), key=lambda turn: turn[0])[:count]]

    def _joints(self, evidence: list[Findings], probabilities: Array) -> Array:
        """P(evidence, match), with axes for the version, the evidence and the match, from P(evidence) in each."""
        found = np.zeros((2, len(evidence), len(self.matches)))
        for side, (network, (places, starts)) in enumerate(zip(self.versions, self.places, strict=True)):
            if (rows := np.flatnonzero(probabilities[side] > NEGLIGIBLE**3)).size:
                masks = [self._masks(side, evidence[row]) for row in rows]
                found[side, rows] = np.add.reduceat(marginals_given_each(network, masks)[:, places], starts, axis=1)
        return found * probabilities[..., None]

    def _masks(self, side: int, findings: Findings) -> Masks:
        masks = {}
        for match in (*self.settings, *(self.matches[i] for i in findings)):
            node = self.versions[side].by_key[match.key]
            masks[node.name] = np.zeros(node.width, bool)
            masks[node.name][list(match.outcomes[side])] = True
        return masks

    def _places(self, side: int) -> tuple[list[int], list[int]]:
        """Where the matches' outcomes lie among a version's marginals, and where in that list each match starts."""
        network = self.versions[side]
        slices = compiled(network).slices
        places = [slices[network.by_key[m.key].name].start + i for m in self.matches for i in m.outcomes[side]]
        return places, list(accumulate((len(match.outcomes[side]) for match in self.matches[:-1]), initial=0))


def _sizes(joint: Array, evidence: Array) -> Array:
    """How far P(target | evidence) moves, from P(target, evidence) and P(evidence). Zero for unlikely evidence."""
    then, now = joint / np.maximum(evidence, LIKELY)
    return np.asarray(abs(now - then) * (evidence.min(axis=0) >= LIKELY))
