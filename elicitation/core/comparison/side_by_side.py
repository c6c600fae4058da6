"""Puts one set of evidence to two versions of a network, and sets their answers side by side."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from operator import itemgetter, sub
from typing import Any, NamedTuple

from propcache import cached_property

from elicitation.core.comparison.carried_findings import AFTER, BEFORE, Findings, evidence_for_both, orders_for_both
from elicitation.core.comparison.matching import Match, has_same_outcomes, matches_of
from elicitation.core.comparison.moved_marginals import ROUNDING, resting_on
from groundwork.errors import Error
from groundwork.public import Displayed
from groundwork.public_shape import PublicShape
from networks.core import inference
from networks.core.inference import Evidence
from networks.core.inference.diagrams import decisions_of
from networks.core.inference.fillers import unassessed
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.core.node import Node

MANY_NODES = 2_000
"""A network with fewer is always queried whole."""
LARGEST_PART = 0.25
"""A part of a network is planned anew for each query, so one with more than this share of the nodes saves no time."""


@dataclass(frozen=True)
class Side:
    """What one version makes of the evidence, in its own names."""

    evidence: Findings
    probabilities: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each chance node and each decision. A decision that is not set follows the best policy."""
    utilities: dict[str, float] = field(default_factory=dict)
    expected_utility: float | None = None
    refusal: str = ""
    """Why this version gives no answer, as when the evidence is impossible in it."""
    provisional: list[str] = field(default_factory=list)
    """The tables in which estimates or fillers stand in for rows that are still to be assessed."""


@dataclass(frozen=True)
class ComparedOutcomes:
    """Outcomes that mean the same in both versions, or one that a version has alone. A utility has no outcomes."""

    earlier: list[str]
    later: list[str]
    before: float | None
    after: float | None
    """The total probability of the outcomes, or a utility's expected value."""


@dataclass(frozen=True)
class ComparedNode:
    earlier: str | None
    later: str | None
    """The node's name in each version that has it."""
    distance: float | None
    """The total variation distance between its two distributions, if it has two."""
    outcomes: list[ComparedOutcomes]


class Trial(Displayed, PublicShape):
    """Two versions' answers to the same evidence."""

    before: Side
    after: Side
    nodes: list[ComparedNode]
    """Those that are new, gone or utilities, and then those that move most."""
    notes: list[str]
    """Sentences about the findings that could not be put to both versions alike."""


class SideBySide:
    """A `Trial` whose nodes' outcomes are paired only when they are read, since a page shows few of them.

    Findings and `order` are in the names of `after`, or of `before` where `after` has no such node or outcome.
    `provisional` names the tables of `after` that are known to hold stand-ins.

    With `lazily`, a large network is asked only about the nodes that the change can move, which is enough to rank
    them all. Call `answer` before reading the outcomes of any others.
    """

    def __init__(
        self,
        before: Network,
        after: Network,
        lineage: Lineage,
        evidence: Evidence | None = None,
        order: Sequence[str] | None = None,
        provisional: Sequence[str] = (),
        lazily: bool = False,
    ) -> None:
        given, self.notes = evidence_for_both((before, after), lineage, evidence)
        orders = orders_for_both((before, after), order)
        is_large = len(after.nodes) >= MANY_NODES and not (before.is_influence_diagram or after.is_influence_diagram)
        movable = _movable(before, after, given) if lazily and is_large else None
        self.before = _side(before, given[BEFORE], orders[BEFORE], (), movable)
        self.after = _side(after, given[AFTER], orders[AFTER], provisional, movable)
        self._versions = _Versions(before, after, lineage, self.before, self.after, movable)
        self.nodes = [NodePair(old, new, self._versions) for old, new in _pairs(before, after)]
        self.nodes.sort(key=lambda node: -inf if node.distance is None else -node.distance)

    def answer(self, nodes: Iterable["NodePair"]) -> None:
        """Works out the probabilities of those of `nodes` that the change cannot move, and so were left for later."""
        names, found = {node.later for node in nodes if node.later and node.is_unmoved}, None
        for network, side in ((self._versions.before, self.before), (self._versions.after, self.after)):
            if not side.refusal and names - side.probabilities.keys():
                # The two versions agree on these nodes, so one query serves both.
                found = found or _side(network, side.evidence, None, (), names)
                if found.refusal:
                    raise Error(found.refusal)
                side.probabilities.update({name: found.probabilities[name] for name in names})

    def trial(self) -> Trial:
        nodes = [ComparedNode(node.earlier, node.later, node.distance, node.outcomes) for node in self.nodes]
        return Trial(before=self.before, after=self.after, nodes=nodes, notes=self.notes)


class _Versions(NamedTuple):
    before: Network
    after: Network
    lineage: Lineage
    earlier: Side
    later: Side
    movable: set[str] | None
    """The names of the nodes that the change can move, if only those were asked about."""


class NodePair:
    """A node in one version or both. It has the fields of a `ComparedNode`."""

    def __init__(self, old: Node | None, new: Node | None, versions: _Versions) -> None:
        self.old, self.new, self._versions = old, new, versions
        self.earlier, self.later = old.name if old else None, new.name if new else None
        self.is_unmoved = old is new and versions.movable is not None and self.later not in versions.movable
        self.distance: float | None = None
        if self.is_unmoved:
            self.distance = None if versions.earlier.refusal or versions.later.refusal else 0.0
        elif old and new and (then := self._then) and (now := self._now):
            if has_same_outcomes(old, new, versions.lineage):
                distance = sum(map(abs, map(sub, now.values(), then.values()))) / 2
            else:
                distance = sum(abs((row.after or 0) - (row.before or 0)) for row in self.outcomes) / 2
            self.distance = distance * (distance > ROUNDING)

    @property
    def _then(self) -> dict[str, float] | None:
        return self._versions.earlier.probabilities.get(self.earlier or "")

    @property
    def _now(self) -> dict[str, float] | None:
        return self._versions.later.probabilities.get(self.later or "")

    @cached_property
    def outcomes(self) -> list[ComparedOutcomes]:
        old, new, (before, after, lineage, earlier, later, _) = self.old, self.new, self._versions
        was, will = old.outcomes if old else (), new.outcomes if new else ()
        rows = []
        for gone, came in _groups(matches_of(new.key, before, after, lineage) if new else [], len(was), len(will)):
            names = [was[i] for i in gone], [will[i] for i in came]
            rows.append(ComparedOutcomes(*names, _total(self._then, names[BEFORE]), _total(self._now, names[AFTER])))
        values = earlier.utilities.get(self.earlier or ""), later.utilities.get(self.later or "")
        return rows or [ComparedOutcomes([], [], *values)]


def _movable(before: Network, after: Network, given: Sequence[Findings]) -> set[str]:
    """The names, in either version, of the nodes whose probabilities may differ between the two."""
    observed = [{**findings, **network.observed} for network, findings in zip((before, after), given, strict=True)]
    movable: set[str] = set()
    for own, network, other in ((BEFORE, before, after), (AFTER, after, before)):
        retold = {name for name, finding in observed[own].items() if finding != observed[1 - own].get(name)}
        movable |= resting_on(network, network.not_shared_with(other) | retold, given[own])
    return movable


def _part_for(network: Network, names: Collection[str], evidence: Findings) -> Network:
    """The part of a network that decides the named nodes' probabilities, or the whole if the part is large."""
    needed = network.ancestors([*filter(network.__contains__, names), *evidence, *network.observed])
    if len(needed) > LARGEST_PART * len(network.nodes):
        return network
    return replace(network, nodes={name: node for name, node in network.nodes.items() if name in needed})


def _side(
    network: Network,
    evidence: Findings,
    order: list[str] | None,
    provisional: Sequence[str],
    wanted: Collection[str] | None,
) -> Side:
    """What a version makes of the evidence: for at least the `wanted` nodes, or for all if that is None."""
    missing = [node.name for node in unassessed(network)]
    if wanted is not None:
        network = _part_for(network, wanted, evidence)
    if missing:
        network = inference.accept_fillers(network)
    known: dict[str, Any] = {"evidence": evidence, "provisional": list(dict.fromkeys([*provisional, *missing]))}
    try:
        found = inference.query(network, evidence, order) if network.nodes else {}
        if not network.is_influence_diagram:
            return Side(**known, probabilities=found)
        for name, p in inference.marginals(network, evidence, decisions_of(network), order).items():
            found[name] = dict(zip(network[name].outcomes, p.tolist(), strict=True))
        utilities = inference.utilities(network, evidence, order)
        total = inference.expected_utility(network, evidence, order) if utilities else None
    except Error as error:
        return Side(**known, refusal=str(error))
    return Side(**known, probabilities=found, utilities=utilities, expected_utility=total)


def _pairs(before: Network, after: Network) -> Iterator[tuple[Node | None, Node | None]]:
    """Each node of either version, with its counterpart of the same kind or else None. Added nodes are left out."""
    earlier = {node.key: node for node in before if node.name not in before.observed}
    for node in after:
        if node.name not in after.observed:
            old = earlier.get(node.key)
            yield earlier.pop(node.key) if old and old.kind is node.kind else None, node
    yield from ((node, None) for node in earlier.values())


def _groups(matches: list[Match], old_width: int, new_width: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """The indices of the outcomes that belong together, in the later version's order, and then those that are gone."""
    groups = [match.outcomes for match in matches]
    earlier, later = {i for group, _ in groups for i in group}, {i for _, group in groups for i in group}
    groups += [((), (i,)) for i in range(new_width) if i not in later]
    groups.sort(key=itemgetter(AFTER))
    return groups + [((i,), ()) for i in range(old_width) if i not in earlier]


def _total(probabilities: dict[str, float] | None, outcomes: list[str]) -> float | None:
    return min(1.0, sum(map(probabilities.__getitem__, outcomes))) if probabilities and outcomes else None
