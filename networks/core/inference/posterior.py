"""Distributions given findings, in a network of chance nodes."""

from collections.abc import Sequence
from itertools import accumulate, count, pairwise, starmap
from math import inf, prod

import numpy as np

from networks.core.inference.contraction import Contraction
from networks.core.inference.factors import Factors, Scope
from networks.core.inference.findings import Findings, impossible
from networks.core.inference.kept import passed_up
from networks.core.inference.logarithms import LogContraction, is_rare, trusted
from networks.core.inference.memo import per_network
from networks.core.inference.parts import is_costly, parts, whole_factors
from networks.core.inference.readout import Readout
from networks.core.inference.room import check_room
from networks.core.inference.threads import one_thread
from networks.core.network import Network
from networks.core.node import Array


@one_thread
def log_probability(network: Network, findings: Findings) -> float:
    """Of the findings together with the added nodes."""
    return float(trusted(Factors(network, [], findings).contraction).log_total())


@one_thread
def joints(network: Network, scopes: Sequence[Scope], findings: Findings) -> list[Array]:
    """The distribution over each scope."""
    check_room(sum(prod(network.sizes(scope)) for scope in scopes))
    found = {}
    for part, factors in parts(network, scopes, findings):
        contraction = _possible(factors.contraction.copy(), network, findings)
        for scope in part:
            found[scope] = factors.expanded(contraction.marginal(factors.places[scope]), scope, network.sizes(scope))
    return [found[scope] for scope in scopes]


@one_thread
def all_marginals(network: Network, findings: Findings) -> Array:
    """The marginals of all the nodes, end to end, in the network's own order."""
    if not (whole := _whole(network)):
        return np.concatenate([[], *joints(network, [(name,) for name in network.nodes], findings)])
    contraction = whole.start(findings)
    for name, mask in findings.items():
        i, kept = whole.factors.numbers[name], whole.factors.kept.get(name)
        contraction.replace(i, contraction.factors[i] * (mask if kept is None else mask[kept]))
    marginals = np.zeros(len(whole.is_kept))
    marginals[whole.is_kept] = whole.readout.marginals(_possible(contraction, network, findings))
    return marginals


@per_network
def places_of(network: Network) -> dict[str, slice]:
    """Where each node is in `all_marginals`."""
    ends = pairwise(accumulate((node.width for node in network), initial=0))
    return dict(zip(network.nodes, starmap(slice, ends), strict=True))


class _Whole:
    """A network made ready for any findings, each of which then costs one path up."""

    def __init__(self, network: Network, factors: Factors) -> None:
        self.factors = factors
        tree = factors.contraction.tree
        self.readout = Readout(tree, [factors.numbers[name] for name in network.nodes])
        self.is_kept = np.ones(sum(node.width for node in network), bool)
        places = places_of(network)
        for name, kept in factors.kept.items():
            self.is_kept[places[name]] = False
            self.is_kept[places[name].start + kept] = True
        self._queries = count(1)

    def start(self, findings: Findings) -> Contraction:
        """A contraction for one query. A first query with findings keeps no pass up, which would be extra work."""
        is_first, contraction = next(self._queries) == 1, self.factors.contraction
        return (contraction if is_first and findings else passed_up(contraction)).copy()


@per_network
def _whole(network: Network) -> _Whole | None:
    """Nothing for a costly network, which is better planned for the findings at hand and answered in parts."""
    factors = whole_factors(network)
    return _Whole(network, factors) if factors and not is_costly(factors) else None


def _possible(contraction: Contraction, network: Network, findings: Findings) -> Contraction | LogContraction:
    # Only the findings' ancestors decide whether they are possible, which spares most of the work in logarithms.
    if is_rare(contraction) and log_probability(network, findings) == -inf:
        raise impossible(network, findings, lambda some: log_probability(network, some) > -inf)
    return trusted(contraction)
