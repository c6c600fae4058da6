"""Brute force over the full joint: the judge of the mathematics. It shares no code with the product."""

import numpy as np


def joint(network, evidence=None):
    """The normalised joint given the added nodes and the evidence, with an axis for each of `names(network)`."""
    axis = {name: i for i, name in enumerate(network.nodes)}
    operands = []
    for node in network:
        operands += [node.table, [axis[name] for name in (*node.parents, node.name)]]
    for name, found in {**network.observed, **(evidence or {})}.items():
        allowed = [found] if isinstance(found, str) else found
        operands += [np.isin(network[name].outcomes, allowed).astype(float), [axis[name]]]
    table = np.einsum(*operands, [axis[name] for name in names(network)])
    return table / table.sum()


def names(network):
    return [name for name in network.nodes if name not in network.observed]


def marginal(network, variables, evidence=None):
    """The joint of `variables`, with its axes in that order."""
    order = names(network)
    return np.einsum(joint(network, evidence), range(len(order)), [order.index(name) for name in variables])


def divergence(p, q):
    """KL(p to q) in bits."""
    positive = p > 0
    return float((p[positive] * np.log2(p[positive] / q[positive])).sum())
