"""Brute force for sensitivity: move one entry, and work the probability out again from the full joint."""

from dataclasses import replace

import numpy as np

import bayeskeep as bk
from networks.core.node import Kind
from tests.support import oracle
from tests.support.networks import random_network


def moved(network, name, given, outcome, to):
    """The network with one entry at `to`, and the rest of its row scaled, or equal if it was all zero."""
    node = network[name]
    table = node.table.copy()
    row = table[tuple(network[parent].outcomes.index(given[parent]) for parent in node.parents)]
    rest = [i for i, other in enumerate(node.outcomes) if other != outcome]
    row[rest] = (1 - to) * (row[rest] / row[rest].sum() if row[rest].sum() else 1 / len(rest))
    row[node.outcomes.index(outcome)] = to
    return network.with_nodes([replace(node, table=table)])


def difference(probability, network, entry, step=1e-7):
    """The slope of `probability(network)` in the entry, to second order, on the side on which there is room."""
    step = step if entry.value < 0.5 else -step
    a, b, c = (
        probability(moved(network, entry.node, entry.given, entry.outcome, entry.value + n * step)) for n in range(3)
    )
    return (4 * b - 3 * a - c) / (2 * step)


def random_question(seed):
    """A network with zeros and, for odd seeds, an added node; a target; and possible evidence on other nodes."""
    rng = np.random.default_rng(seed)
    network = random_network(seed, nodes=6, zeros=0.3)
    joint = oracle.joint(network)
    cell = np.unravel_index(rng.choice(joint.size, p=joint.ravel()), joint.shape)
    drawn = {node.name: node.outcomes[i] for node, i in zip(network, cell, strict=True)}
    if seed % 2:
        network = replace(network, observed={"n5": drawn.pop("n5")})
    target, *others = rng.permutation(list(drawn)).tolist()
    evidence = {name: drawn[name] for name in others[: seed % 4]}
    if seed % 3 == 0:
        evidence[others[-1]] = sorted({drawn[others[-1]], "o0"})
    return network, target, evidence


def really_changed(network, name, given, outcome, to):
    """What a user gets by setting that row of the source in a change request, which fits any constraints again."""
    row = moved(network.source, name, given, outcome, to)[name].rows[network.source.row_of(name, given)]
    operation = {"op": "set_rows", "node": name, "rows": [{"given": given, "numbers": row.tolist()}]}
    return bk.plan(network, [operation]).apply({})


def source_entries(network):
    """The node, the row, the outcome and the value of each probability that a user can change."""
    source = network.source
    for node in (node for node in source if node.kind is Kind.CHANCE and node.name not in source.observed):
        for (row, column), value in np.ndenumerate(node.rows):
            yield node.name, source.given(node.name, row), node.outcomes[column], value
