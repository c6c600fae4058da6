"""The probability of a target as a function of each entry: its sensitivity function, which is a ratio of two lines.

With constraints, the entries are those of the fitted tables, and the added nodes stay as they are. In an influence
diagram, the decisions keep the policy that is best now.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.core.derivatives import Lines, lines
from analysis.core.entries import Entries, with_entry
from groundwork.errors import Error
from networks.core.inference import Evidence
from networks.core.inference.best_policy import best_policies
from networks.core.inference.diagrams import decisions_of
from networks.core.inference.evidence import masks_of
from networks.core.inference.fillers import unassessed
from networks.core.inference.queries import Order, chance_network
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.saved_cases import distribution
from networks.core.targets import target_in

NUDGE = 1e-9


@dataclass(frozen=True)
class Curves:
    """How one probability depends on each of the entries that can move it."""

    probability: float
    derivatives: Array
    lines: Lines

    def at(self, values: Array) -> Array:
        """The probability if each entry in turn had its value from `values`.

        Where that would rule the evidence out, the curve is constant up to there, and this gives that constant.
        """
        moves = values - self.lines.entries.values
        evidence = 1 + moves * self.lines.evidence_slopes
        return np.clip(self.probability + moves * self.derivatives / np.where(evidence > 1e-12, evidence, np.inf), 0, 1)


def unobserved_target(network: Network, name: str, evidence: Evidence | None) -> Node:
    """The named node, unless it is no target or the evidence already says which outcome it has."""
    target = target_in(network, name)
    if name in (findings := masks_of(network, evidence)) and np.count_nonzero(findings[name]) == 1:
        raise Error(f'"{name}" is both the target and a finding. Leave it out of the findings.')
    return target


def target_lines(network: Network, target: str, groups: Array, evidence: Evidence | None, order: Order) -> Lines:
    """The lines of the probabilities of some groups of the target's outcomes, given as rows of zeros and ones.

    They cover the entries that people can change, which leaves out policies and added nodes.
    """
    findings = masks_of(network, evidence)
    if unassessed(network):
        distribution(network, target, evidence or {}, order or ())  # refuses what depends on a filler
    with chance_network(network, [target], findings, order) as plain:
        return lines(plain, findings, [target], groups, _own_tables(network))


def curves(network: Network, node: str, outcome: str, evidence: Evidence | None = None, order: Order = None) -> Curves:
    """The curves of the probability that the node has this outcome, given the evidence."""
    target = unobserved_target(network, node, evidence)
    groups = np.zeros((2, target.width))
    groups[1], groups[:, target.index(outcome)] = 1, (1, 0)
    found = target_lines(network, node, groups, evidence, order)
    derivatives = _derivatives(found)
    for positions, plain in _opened_situations(network, found.entries, order):
        other = lines(plain, masks_of(network, evidence), [node], groups, _own_tables(network))
        derivatives[positions] = _derivatives(other)[positions]
    return Curves(float(found.totals[0]), derivatives, found)


def _derivatives(found: Lines) -> Array:
    """The quotient rule for a / (a + b), in the form that keeps its digits near 0 and near 1."""
    a, b = found.totals
    return found.slopes_of(np.array([b, -a]))


def _own_tables(network: Network) -> set[str] | None:
    if not network.is_influence_diagram and not network.observed:
        return None
    return {node.name for node in network if node.kind is Kind.CHANCE and node.name not in network.observed}


def _opened_situations(network: Network, entries: Entries, order: Order) -> Iterator[tuple[Sequence[int], Network]]:
    """The entries that need another policy than that of `entries.network`, in groups, each with its network.

    A policy says nothing of a situation that cannot arise. Moving an entry away from 0 or 1 may make it arise, and what
    is best there depends on which entry it was.
    """
    plain = entries.network
    seeing = [name for name in decisions_of(network) if plain[name].parents] if network.is_influence_diagram else []
    if not seeing:
        return
    policies = best_policies(network, order)[1]
    arises = {name: policies[name].best.any(axis=-1, keepdims=True) for name in seeing}
    causes = plain.ancestors(name for name in seeing if not arises[name].all())
    groups: dict[bytes, tuple[list[int], Network]] = {}
    for position in np.flatnonzero((entries.values == 0) | (entries.values == 1)).tolist():
        node, row, column = entries.at(position)
        if node.name in causes:
            moved = with_entry(node, row, column, abs(entries.values[position] - NUDGE))
            solved = best_policies(network.with_nodes([moved]), order)[0]
            chosen = [replace(plain[d], table=np.where(arises[d], plain[d].table, solved[d].table)) for d in seeing]
            key = b"".join(decision.table.tobytes() for decision in chosen)
            groups.setdefault(key, ([], plain.with_nodes(chosen)))[0].append(position)
    yield from groups.values()
