"""Asking for many distributions at once can cost far more than asking in parts, each of which has fewer ancestors.

Take a sign for every two of forty causes. One tree would hold all the causes together, yet each sign needs only two.
"""

from collections.abc import Sequence
from math import inf

from groundwork.errors import TooLarge
from networks.core.inference.factors import Factors, Scope
from networks.core.inference.findings import Findings
from networks.core.inference.memo import per_network
from networks.core.network import Network

Part = tuple[Sequence[Scope], Factors]

COSTLY_ENTRIES = 64_000_000
"""A tree that holds fewer numbers is used whole."""
PART_ENTRIES = 4_000_000
"""A part that holds fewer is not halved again."""


def parts(network: Network, scopes: Sequence[Scope], findings: Findings) -> list[Part]:
    """All of them are planned before any is summed, so a refusal comes before the work."""
    if len(scopes) < 2:
        return [(scopes, Factors(network, scopes, findings))]
    factors = within_limit(network, scopes, findings)
    if factors and not is_costly(factors):
        return [(scopes, factors)]
    rank = {name: i for i, name in enumerate(network.order)}
    deepest_first = sorted(scopes, key=lambda scope: max(map(rank.__getitem__, scope), default=0), reverse=True)
    Factors(network, deepest_first[:1], findings)  # the likeliest to be refused
    return _halved(network, deepest_first, findings, factors)


def within_limit(network: Network, scopes: Sequence[Scope], findings: Findings) -> Factors | None:
    try:
        return Factors(network, scopes, findings)
    except TooLarge:
        return None


@per_network
def whole_factors(network: Network) -> Factors | None:
    """Those for all the nodes, without findings."""
    return within_limit(network, [(*node.parents, node.name) for node in network], {}) if network.nodes else None


def is_costly(factors: Factors, entries: int = COSTLY_ENTRIES) -> bool:
    """Planning again has its own cost for each node, so a network with many is allowed more."""
    return _cost(factors) > entries + 10_000 * len(factors.numbers)


def _halved(network: Network, scopes: Sequence[Scope], findings: Findings, factors: Factors | None) -> list[Part]:
    if len(scopes) == 1 or (factors and not is_costly(factors, PART_ENTRIES)):
        return [(scopes, factors or Factors(network, scopes, findings))]
    middle = len(scopes) // 2
    halves = [(half, within_limit(network, half, findings)) for half in (scopes[:middle], scopes[middle:])]
    if factors and _cost(factors) <= sum(_cost(its_factors) for _, its_factors in halves):
        return [(scopes, factors)]
    return [part for half, its_factors in halves for part in _halved(network, half, findings, its_factors)]


def _cost(factors: Factors | None) -> float:
    return factors.contraction.tree.entries if factors else inf
