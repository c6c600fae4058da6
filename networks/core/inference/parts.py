"""Splits a query for many distributions into parts, where each part has fewer ancestors and so a cheaper tree.

Take a sign for every two of forty causes. One tree would hold all the causes together, yet each sign needs only two.
Every part has to be planned, so the splitting stops once planning has cost as much as is left to save.
"""

from collections.abc import Sequence
from math import inf

from groundwork.errors import TooLarge
from networks.core.inference.evidence import Masks
from networks.core.inference.factors import Factors, Scope
from networks.core.network import Network

Part = tuple[Sequence[Scope], Factors]

COSTLY_ENTRIES = 64_000_000
"""A tree that holds fewer numbers is used whole."""
PART_ENTRIES = 4_000_000
"""A part is not halved to save fewer."""
NODE_ENTRIES = 10_000
"""Planning for one node, annealing aside, takes about as long as computing this many entries."""


def parts(network: Network, scopes: Sequence[Scope], findings: Masks) -> list[Part]:
    """The scopes in groups, each with its factors. All are planned before any is summed, so a refusal comes first."""
    if len(scopes) < 2:
        return [(scopes, Factors(network, scopes, findings))]
    whole = within_limit(network, scopes, findings)
    if whole and not is_costly(whole):
        return [(scopes, whole)]
    rank = {name: i for i, name in enumerate(network.order)}
    deepest_first = sorted(scopes, key=lambda scope: max(map(rank.__getitem__, scope), default=0), reverse=True)
    # The deepest scope is the likeliest to be refused, and no way of splitting can save what it costs alone.
    deepest = Factors(network, deepest_first[:1], findings)
    spent, settled = _planning_cost(deepest), []
    pending: list[tuple[Sequence[Scope], Factors | None]] = [(deepest_first, whole)]
    while pending:
        pending.sort(key=lambda part: tree_entries(part[1]))
        to_save = sum(tree_entries(factors) for _, factors in pending) - tree_entries(deepest)
        group, factors = pending.pop()
        if len(group) > 1 and (not factors or (is_costly(factors, PART_ENTRIES) and spent < to_save)):
            middle = len(group) // 2
            halves = [(half, within_limit(network, half, findings)) for half in (group[:middle], group[middle:])]
            spent += sum(_planning_cost(its_factors) for _, its_factors in halves if its_factors)
            if not factors or sum(tree_entries(its_factors) for _, its_factors in halves) < tree_entries(factors):
                pending += halves
                continue
        settled.append((group, factors or Factors(network, group, findings)))
    return settled


def within_limit(network: Network, scopes: Sequence[Scope], findings: Masks) -> Factors | None:
    """The factors, or nothing if their tree is past the memory limit."""
    try:
        return Factors(network, scopes, findings)
    except TooLarge:
        return None


def is_costly(factors: Factors, entries: int = COSTLY_ENTRIES) -> bool:
    """Whether the tree holds more than `entries`, beyond what it would cost to plan for its nodes again."""
    return tree_entries(factors) > entries + NODE_ENTRIES * len(factors.numbers)


def tree_entries(factors: Factors | None) -> float:
    """How many numbers the factors' tree holds, which is what summing them costs. Past the limit, it is infinite."""
    return factors.contraction.tree.entries if factors else inf


def _planning_cost(factors: Factors) -> int:
    """In entries that could be computed in the same time."""
    return NODE_ENTRIES * len(factors.numbers) + factors.contraction.tree.annealing_entries
