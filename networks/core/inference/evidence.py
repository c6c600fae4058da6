"""Checks the evidence of a query, turns it into masks over outcomes, and explains evidence that is impossible."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from groundwork.errors import Error
from groundwork.wording import listed
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.scales import number_in, outcome_at

Evidence = Mapping[str, str | float | Sequence[str | float]]
"""For each observed node, its outcome or those that it may have. On a numeric node, a number stands for its outcome."""
Mask = NDArray[np.bool_]
Masks = dict[str, Mask]
"""Findings as inference uses them: for each observed node, which of its outcomes are allowed."""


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
    findings = {}
    for name, found in evidence.items():
        node = network[name]
        if node.kind is Kind.UTILITY:
            raise Error(f'"{name}" is a utility, which has no outcomes to observe.')
        if name in network.observed:
            raise Error(f'"{name}" is an added node, which carries a constraint and is always observed. Leave it out.')
        findings[name] = allowed(node, found)
        if node.kind is Kind.DECISION and findings[name].sum() > 1:
            raise Error(f'"{name}" is a decision, so it can be set to one outcome only.')
    return findings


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


def _described(node: Node, mask: Mask) -> str:
    return f"{node.name} = {listed([node.outcomes[i] for i in np.flatnonzero(mask)], 'or')}"
