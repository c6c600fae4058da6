"""Computes posterior distributions given findings, in a network of chance nodes, reserving the memory first."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, prod
from typing import TypeVar

import numpy as np

from groundwork.budget import BUDGET
from networks.core.inference.compiled import compiled
from networks.core.inference.contraction import Contraction
from networks.core.inference.evidence import Masks, impossible, with_added_nodes
from networks.core.inference.factors import Factors, Scope, family
from networks.core.inference.logarithms import LogContraction, is_rare
from networks.core.inference.memory import LIGHT_ENTRIES, check_entries, entry_limit, memory_for
from networks.core.inference.parts import parts
from networks.core.inference.threads import one_thread
from networks.core.network import Network
from networks.core.node import Array

Found = TypeVar("Found")

MANY_FINDINGS = 0.25
"""With a smaller share of the nodes observed, slicing saves too little."""
HEAVY_TABLE = 500
"""Where tables have more entries on average, slicing is sure to pay, and propagation need not even be planned."""
SLICING_COST, OPEN_NODE_COST = 20_000, 3_500
"""What `Slicing` spends in any case, and on each node that is not observed, as entries that take the same time."""


@one_thread
def log_probability(network: Network, findings: Masks) -> float:
    """The natural logarithm of the probability of the findings together with the added nodes."""
    return _read(Factors(network, [], findings), lambda contraction: float(contraction.log_total()))


@one_thread
def joints(network: Network, scopes: Sequence[Scope], findings: Masks) -> list[Array]:
    """The distribution over each scope, given the findings."""
    check_entries(sum(prod(network.sizes(scope)) for scope in scopes))
    found: dict[Scope, Array] = {}
    for group, factors in parts(network, scopes, findings):
        found |= _read(
            factors, partial(_joints, network, group, factors), partial(_refuse_impossible, network, findings)
        )
    return [found[scope] for scope in scopes]


def all_marginals(network: Network, findings: Masks) -> Array:
    """The marginals of all the nodes, end to end, in the network's own order, in the quickest way that works."""
    if not network.nodes:
        return np.empty(0)
    state, found = compiled(network), None
    if state.enumeration:
        found = state.enumeration.marginals(findings)
    else:
        if most_entries := _worth_slicing(network, len(findings)):
            found = state.slicing.marginals(with_added_nodes(network, findings), min(most_entries, entry_limit()))
        if found is None:
            found = state.marginals(findings)
    return _in_parts(network, findings) if found is None else found


def _worth_slicing(network: Network, findings: int) -> int:
    """The most entries with which `Slicing` would be quicker than propagation, or 0 if it would not be.

    This never depends on what was queried before, so the same query always gives the same bits.
    """
    count, state = len(network.nodes), compiled(network)
    if findings < MANY_FINDINGS * count:
        return 0
    if state.entries > HEAVY_TABLE * count or not (propagation := state.propagation()):
        return LIGHT_ENTRIES
    return max(0, min(propagation.cost - SLICING_COST - OPEN_NODE_COST * (count - findings), LIGHT_ENTRIES))


def _in_parts(network: Network, findings: Masks) -> Array:
    """The way that always works: for a costly network, and for findings that are impossible or vanishingly unlikely."""
    # This may be heavy, so it waits for its turn before it plans anything.
    with BUDGET.reserved():
        # A family is the scope of a table, so asking for families adds no factor, and the stored plan may fit.
        found = joints(network, list(map(family, network)), findings)
    return np.concatenate([joint.reshape(-1, joint.shape[-1]).sum(axis=0) for joint in found])


def _read(
    factors: Factors, read: Callable[[Contraction | LogContraction], Found], if_rare: Callable[[], None] = lambda: None
) -> Found:
    """Reads the factors' contraction, or the same in logarithms if underflow may have spoilt that.

    Each has its memory reserved, and its arrays are freed before their reservation is.
    """

    def unless_rare(contraction: Contraction) -> Found | None:
        return None if is_rare(contraction) else read(contraction)

    tree = factors.contraction.tree
    with memory_for(tree.entries):
        if (found := unless_rare(factors.contraction.copy())) is not None:
            return found
    if_rare()
    check_entries(2 * tree.entries)
    with memory_for(2 * tree.entries):
        return read(LogContraction(tree, factors.contraction.factors))


def _joints(
    network: Network, scopes: Sequence[Scope], factors: Factors, contraction: Contraction | LogContraction
) -> dict[Scope, Array]:
    return {
        scope: factors.expanded(contraction.marginal(factors.places[scope]), scope, network.sizes(scope))
        for scope in scopes
    }


def _refuse_impossible(network: Network, findings: Masks) -> None:
    # Only the findings' ancestors decide whether they are possible, which spares most of the work in logarithms.
    if log_probability(network, findings) == -inf:
        raise impossible(network, findings, lambda some: log_probability(network, some) > -inf)
