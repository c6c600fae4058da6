"""Finds the cases that a change moves most: evidence under which some probability differs most afterwards.

Marginals without evidence hide harm: a change can take one patient's diagnosis from likely to impossible, and move
hardly any marginal. This module decides what is searched, within a fixed amount of work, and `case_search` searches.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

from elicitation.core.comparison.case_search import MOST_GROWN, MOST_SHIFTS, CaseSearch, Versions
from elicitation.core.comparison.matching import Conclusion, Match, conclusion
from elicitation.core.comparison.moved_marginals import resting_on
from elicitation.core.comparison.reach import nearness
from groundwork.errors import Error, TooLarge
from networks.core.inference import reachable_fillers, with_random_decisions
from networks.core.inference.batches import query_entries
from networks.core.inference.best_policy import best_policies
from networks.core.inference.diagrams import decisions_of
from networks.core.network import Network
from networks.core.node import Kind

WORK = 250_000_000
"""The entries of arrays that trying single findings may compute in each version, which takes about a second."""
FEWEST_QUERIES = 30
"""A network for which `WORK` buys fewer is cut down to the surroundings of the change."""

Coverage = Literal["all", "part", "none"]


class Shift(Conclusion):
    """A probability given some evidence, before and after a change."""

    before: float
    after: float

    @property
    def size(self) -> float:
        return abs(self.after - self.before)


def largest_shifts(before: Network, after: Network, matches: Mapping[str, list[Match]]) -> tuple[list[Shift], Coverage]:
    """The largest shift of each of a few nodes, largest first, and how many of the single findings were tried.

    Decisions follow each version's best policy. Each is also forced to each of its outcomes, as a first finding.
    """
    (then, unknown_then), (now, unknown_now) = _answering(before), _answering(after)
    if not (near := nearness(then, now)):
        return [], "all"
    unknown = unknown_then | unknown_now
    versions = _affordable([then, now], [key for key in near if key in matches and key not in unknown])
    usable = [key for key in matches if key not in unknown and all(key in side.by_key for side in versions)]
    chance = [match for key in usable if after.by_key[key].kind is Kind.CHANCE for match in matches[key]]
    if not any(match.key in near for match in chance):
        return [], "part" if unknown & near.keys() else "all"
    searches = [CaseSearch(versions, chance)]
    for key in usable:
        if after.by_key[key].kind is Kind.DECISION:
            pairs = zip(versions, (before, after), strict=True)
            forcing = [plain.with_nodes([with_random_decisions(whole).by_key[key]]) for plain, whole in pairs]
            searches += [CaseSearch(forcing, chance, setting) for setting in matches[key]]
    queries = max(int(WORK / max(map(_query_cost, versions)) / len(searches)), 1)
    found = [
        Shift(**dict(conclusion(before, after, target, findings)), before=p, after=q)
        for search in searches
        for target, findings, p, q in search.run(near, queries)
    ]
    best: dict[str, Shift] = {}
    for shift in sorted(found, key=lambda shift: (-round(shift.size, 10), len(shift.evidence))):
        best.setdefault(shift.node, shift)
    is_whole = len(usable) == len(matches) and sum(match.key in near for match in chance) <= queries
    return list(best.values())[:MOST_SHIFTS], "all" if is_whole else "part"


def is_quick_to_search(network: Network) -> bool:
    """Whether a search takes about a tenth of a second at most, whatever has changed."""
    searches = 1 + sum(network[name].width for name in decisions_of(network))
    queries = searches * (sum(node.width for node in network) + 4 * MOST_GROWN)
    return not network.nodes or queries * _query_cost(with_random_decisions(network)) < WORK / 20


def _answering(network: Network) -> tuple[Network, set[str]]:
    """The network of chance nodes that answers queries, and the keys of the nodes for which it cannot be trusted."""
    plain, unknown = with_random_decisions(network), resting_on(network, set(reachable_fillers(network)))
    if decisions := decisions_of(network):
        try:
            plain = best_policies(network, None)[0]
        except Error:  # The comparison of the policies says why.
            unknown |= network.descendants(decisions)
    return plain, {network[name].key for name in unknown}


def _query_cost(network: Network) -> float:
    """In entries of arrays. Reading and comparing an outcome's probability takes as long as about 50."""
    return query_entries(network) + 50 * sum(node.width for node in network)


def _affordable(versions: Versions, nearest: list[str]) -> Versions:
    """The networks, or as much of them around the `nearest` nodes as is cheap enough. The answers are the same."""

    def parts() -> Iterator[Versions]:
        yield versions
        for count in (16, 4, 1):
            yield [_ancestral(network, nearest[:count]) for network in versions]

    for part in parts():
        if not nearest or all(_query_cost(network) * FEWEST_QUERIES <= WORK for network in part):
            return part
    raise TooLarge("Each query around the change takes too long for a search.")


def _ancestral(network: Network, keys: list[str]) -> Network:
    needed = network.ancestors([*(network.by_key[key].name for key in keys), *network.observed])
    return replace(network, nodes={name: node for name, node in network.nodes.items() if name in needed})
