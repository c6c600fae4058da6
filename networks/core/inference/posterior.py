"""Computes posterior distributions given findings, in a network of chance nodes, reserving the memory first."""

from collections.abc import Iterator, Sequence
from math import inf, prod

import numpy as np

from groundwork.budget import BUDGET
from networks.core.inference.compiled import compiled
from networks.core.inference.contraction import Contraction
from networks.core.inference.evidence import Masks, impossible
from networks.core.inference.factors import Factors, Scope, family
from networks.core.inference.logarithms import LogContraction, is_rare, without_underflow
from networks.core.inference.memory import check_entries, memory_for
from networks.core.inference.parts import parts
from networks.core.inference.threads import one_thread
from networks.core.network import Network
from networks.core.node import Array


@one_thread
def log_probability(network: Network, findings: Masks) -> float:
    """The natural logarithm of the probability of the findings together with the added nodes."""
    contraction = Factors(network, [], findings).contraction
    with memory_for(contraction.tree.entries):
        return float(without_underflow(contraction.copy()).log_total())


@one_thread
def joints(network: Network, scopes: Sequence[Scope], findings: Masks) -> list[Array]:
    """The distribution over each scope, given the findings."""
    check_entries(sum(prod(network.sizes(scope)) for scope in scopes))
    found: dict[Scope, Array] = {}
    for group, factors in parts(network, scopes, findings):
        with memory_for(factors.contraction.tree.entries):
            found.update(_joints_of_part(network, group, factors, findings))
    return [found[scope] for scope in scopes]


@one_thread
def all_marginals(network: Network, findings: Masks) -> Array:
    """The marginals of all the nodes, end to end, in the network's own order."""
    if not network.nodes:
        return np.empty(0)
    state = compiled(network)
    if whole := state.whole_if_cheap():
        with memory_for(whole.contraction.tree.entries):
            return state.marginals(whole, _possible(state.contraction(whole, findings), network, findings))
    # This is known to be heavy, so it waits for its turn before it plans anything.
    with BUDGET.reserved():
        # A family is the scope of a table, so asking for families adds no factor, and the stored plan may fit.
        found = joints(network, list(map(family, network)), findings)
    return np.concatenate([joint.reshape(-1, joint.shape[-1]).sum(axis=0) for joint in found])


def _joints_of_part(
    network: Network, scopes: Sequence[Scope], factors: Factors, findings: Masks
) -> Iterator[tuple[Scope, Array]]:
    """The contraction's arrays are freed when this ends, before their reservation is."""
    contraction = _possible(factors.contraction.copy(), network, findings)
    for scope in scopes:
        yield scope, factors.expanded(contraction.marginal(factors.places[scope]), scope, network.sizes(scope))


def _possible(contraction: Contraction, network: Network, findings: Masks) -> Contraction | LogContraction:
    """A contraction that can be read, or the refusal of findings that have probability zero."""
    # Only the findings' ancestors decide whether they are possible, which spares most of the work in logarithms.
    if is_rare(contraction) and log_probability(network, findings) == -inf:
        raise impossible(network, findings, lambda some: log_probability(network, some) > -inf)
    return without_underflow(contraction)
