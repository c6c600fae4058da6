"""What a fit gives back. Whatever is not needed to judge success is computed when it is first asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log

import numpy as np

from integration.core.incident import Incident, incident
from integration.core.product import Product, TreeProduct, ancestors_of, product_of
from integration.core.progress import Iteration
from networks.core.folding import fold
from networks.core.inference import one_thread
from networks.core.network import Network
from networks.core.node import Array
from networks.core.targets import Target, normalised


@dataclass(frozen=True)
class AddedNode:
    name: str
    reasons: Mapping[str, str]
    """For each constraint that the node carries, why it does, in a sentence."""


@dataclass(frozen=True, eq=False)
class Result:
    network: Network
    additions: Sequence[AddedNode] = ()
    history: Sequence[Iteration] = field(default=(), repr=False)
    notes: Sequence[str] = ()
    """What did not go straight, in sentences."""
    targets: Sequence[Target] = field(default=(), repr=False)
    after: Sequence[Array] = field(default=(), repr=False)
    """The new network's marginal over each target's scope."""

    @property
    def added_nodes(self) -> list[str]:
        return [added.name for added in self.additions]

    @property
    def iterations(self) -> int:
        return len(self.history)

    @cached_property
    def residual(self) -> float:
        """The largest difference between a stated number and the new network's."""
        return float(max(map(Target.residual, self.targets, self.after), default=0))

    @cached_property
    def incident(self) -> Incident:
        return incident(self.network, self.network.constraints)

    @cached_property
    @one_thread
    def before(self) -> list[Array]:
        """The source's marginal over each target's scope."""
        return measure(fold(self.network.source), self.targets)

    @cached_property
    def i_aggregate(self) -> float:
        """The mean over constraints of KL(R to the new marginal), in bits. A row weighs what its probability is."""
        total = 0.0
        for target, marginal in zip(self.targets, self.after, strict=True):
            table = target.table(marginal)
            weights = normalised(table.sum(axis=1))[target.stated, None]
            total += _expected_log_ratio(weights * target.wanted, target.wanted, normalised(table[target.stated]))
        return max(total / log(2) / max(len(self.targets), 1), 0.0)

    @cached_property
    @one_thread
    def i_divergence(self) -> float:
        """KL(new network to source) in bits, as a sum over the tables that differ."""
        if not self.targets:
            return 0.0
        network, source = self.network, fold(self.network.source)
        scopes = [network[name].parents for name in network.observed]
        nodes = ancestors_of(network, [*scopes, *(target.scope for target in self.targets)])
        product = TreeProduct(nodes, scopes)
        likelihoods = _observe(product, network, dict(enumerate(network.observed)))
        total = -product.log_total()
        for i, likelihood in enumerate(likelihoods):
            total += _expected_log_ratio(product.marginal(i), likelihood, np.ones_like(likelihood))
        for node in nodes:
            if not np.array_equal(node.table, source[node.name].table):
                total += _expected_log_ratio(product.family(node.name), node.table, source[node.name].table)
        return max(total / log(2), 0.0)


def measure(network: Network, targets: Sequence[Target]) -> list[Array]:
    """The marginal over each target's scope, from nothing but the network's tables and what it observes."""
    if not targets:
        return []
    # An added node takes the place of a target with the same scope, so that the fit's tree is used again.
    scopes = [target.scope for target in targets]
    places: dict[int, str] = {}
    for name in network.observed:
        free = (i for i, scope in enumerate(scopes) if scope == network[name].parents and i not in places)
        place = next(free, len(scopes))
        scopes[place : place + 1] = [network[name].parents]
        places[place] = name
    product = product_of(network, scopes)
    _observe(product, network, places)
    return [product.marginal(i) for i in range(len(targets))]


def _observe(product: Product, network: Network, places: Mapping[int, str]) -> list[Array]:
    likelihoods = [network[name].rows[:, network[name].index(network.observed[name])] for name in places.values()]
    with np.errstate(divide="ignore"):
        for place, likelihood in zip(places, likelihoods, strict=True):
            product.weigh(place, np.log(likelihood))
    return likelihoods


def _expected_log_ratio(weights: Array, above: Array, below: Array) -> float:
    # A weight within rounding of zero may sit on a cell that is impossible, and must not make the sum infinite.
    counted = (weights > 0) & (below > 0)
    return float(weights[counted] @ (np.log(above[counted]) - np.log(below[counted])))
