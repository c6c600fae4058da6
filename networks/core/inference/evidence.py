"""Checks the evidence of a query, turns it into masks over outcomes, and explains evidence that is impossible."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import inf
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from groundwork.errors import Error
from groundwork.wording import listed, quoted
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.scales import number_in, outcome_at

Likelihood = Mapping[str, float]
"""An uncertain finding: for each outcome, how probable the observation is under it. Only the ratios matter."""
Evidence = Mapping[str, str | float | Sequence[str | float] | Likelihood]
"""For each observed node, its outcome, those that it may have, or a likelihood.

On a numeric node, a number stands for its outcome.
"""
Mask = NDArray[np.bool_]
Masks = dict[str, Mask | Array]
"""Findings as inference uses them: for each observed node, which outcomes are allowed, or their likelihoods."""


class Impossible(Error):
    """The evidence has probability zero. `nodes` names conflicting findings, of which none can be dropped."""

    def __init__(self, message: str, nodes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.nodes = list(nodes)


def masks_of(network: Network, evidence: Evidence | None) -> Masks:
    """Checks evidence against the network, and gives the outcomes that each finding allows."""
    if evidence is None:
        return {}
    if not isinstance(evidence, Mapping):
        raise Error('Evidence must map nodes to outcomes, like {"smoke": "yes"}.')
    findings: Masks = {}
    for name, found in evidence.items():
        node = network.nodes.get(name) or network[name]
        if name in network.observed:
            raise Error(f'"{name}" is an added node, which carries a constraint and is always observed. Leave it out.')
        if type(found) is str and found in (outcomes := node.outcomes) and not node.is_numeric:  # usual, so quick
            findings[name] = _only(outcomes.index(found), len(outcomes))
            continue
        if node.kind is Kind.UTILITY:
            raise Error(f'"{name}" is a utility, which has no outcomes to observe.')
        findings[name] = _likelihood(node, found) if isinstance(found, Mapping) else allowed(node, found)
        if node.kind is Kind.DECISION and np.count_nonzero(findings[name]) > 1:
            raise Error(f'"{name}" is a decision, so it can be set to one outcome only.')
    return findings


def with_added_nodes(network: Network, findings: Masks) -> Masks:
    """The findings, and the outcomes at which the network's added nodes are always observed."""
    return {**{name: allowed(network[name], outcome) for name, outcome in network.observed.items()}, **findings}


def allowed(node: Node, found: object) -> Mask:
    outcomes: list = list(found) if isinstance(found, list | tuple | set | frozenset) else [found]
    if node.is_numeric:
        outcomes = [o if (n := number_in(node, o)) is None else node.outcomes[outcome_at(node, n)] for o in outcomes]
    if not outcomes or not all(isinstance(outcome, str) for outcome in outcomes):
        raise Error(
            f'The finding on "{node.name}" must be the name of an outcome, such as "{node.outcomes[0]}", '
            f"or a list of them, and is {found!r:.60}."
        )
    mask = np.zeros(len(node.outcomes), bool)
    for outcome in outcomes:
        mask[node.index(outcome)] = True
    return mask


@lru_cache(1024)
def _only(index: int, width: int) -> Mask:
    mask = np.arange(width) == index
    mask.flags.writeable = False
    return mask


def _likelihood(node: Node, found: Likelihood) -> Array:
    """The weights in the order of the node's outcomes, scaled so that the largest is 1."""
    weights = np.zeros(node.width)
    for outcome, weight in found.items():
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= weight < inf:
            raise Error(f'The likelihood of "{node.name}" = "{outcome}" must be 0 or more, and is {weight!r:.60}.')
        weights[node.index(outcome)] = weight
    if missing := [outcome for outcome in node.outcomes if outcome not in found]:
        raise Error(f'The likelihood on "{node.name}" needs a number for every outcome, and lacks {quoted(missing)}.')
    if not weights.any():
        raise Error(f'The likelihood on "{node.name}" is 0 for every outcome. At least one must be above 0.')
    return weights / weights.max()


def impossible(network: Network, findings: Masks, is_possible: Callable[[Masks], bool]) -> Impossible:
    """The error for evidence of probability zero.

    It names a minimal set of conflicting findings, found by bisection.
    """
    culprits: Masks = {}
    rest = list(findings.items())
    while is_possible(culprits) and rest:
        low, high = 0, len(rest)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if is_possible(culprits | dict(rest[:middle])) else (low, middle)
        culprits, rest = dict([rest[low]]) | culprits, rest[:low]
    if not culprits:
        return Impossible(f"The network's observed nodes, {listed(network.observed)}, have probability zero.")
    words = listed((_described(network[name], mask) for name, mask in culprits.items()), most=30)
    fault = f"the findings {words} cannot hold together" if len(culprits) > 1 else f"the finding {words} cannot hold"
    return Impossible(f"The evidence has probability zero: {fault}.", list(culprits))


def _described(node: Node, mask: Mask | Array) -> str:
    return f"{node.name} = {listed([node.outcomes[i] for i in np.flatnonzero(mask)], 'or')}"
