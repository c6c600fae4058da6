"""Seeded constraints that can be met, because they are read off a distribution that the network allows."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from networks.core.inference import joint
from networks.core.node import Node


def perturbed(network, rng, spread=0.5):
    """The same graph, with each entry times exp(N(0, spread)) and the rows normalised."""
    tables = ((node, node.table * rng.lognormal(0, spread, node.table.shape)) for node in network)
    return network.with_nodes(replace(node, table=table / table.sum(-1, keepdims=True)) for node, table in tables)


def weighted(network, factors):
    """The network times a flat factor over each scope, carried by observed nodes."""
    added = []
    for i, (scope, factor) in enumerate(factors.items()):
        likelihood = factor.reshape(network.sizes(scope)) / factor.max()
        added.append(Node(f"factor {i}", ("yes", "no"), scope, np.stack([likelihood, 1 - likelihood], axis=-1)))
    return replace(network.with_nodes(added), observed={node.name: "yes" for node in added})


def random_pairs(network, rng):
    """The neighbouring pairs of a list of six random nodes, each with few enough outcomes to type a table for."""
    names = sorted(node.name for node in network if node.width <= 12)
    return list(pairwise(rng.choice(names, 6, replace=False).tolist()))


def overlapping(network, seed, tilt):
    """Five constraints as JSON, on the seed's `random_pairs`, of which `tilt` get a random factor."""
    rng = np.random.default_rng(seed)
    pairs = random_pairs(network, rng)
    factors = {pairs[i]: rng.lognormal(0, 0.5, network.sizes(pairs[i])) for i in rng.permutation(5)[:tilt]}
    truth = weighted(perturbed(network, rng), factors)
    return [
        {"name": f"R{i}", "variables": list(pair), "table": joint(truth, pair).ravel().tolist()}
        for i, pair in enumerate(pairs, 1)
    ]
