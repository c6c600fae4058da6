"""Distributions given findings, in a network of chance nodes."""

from collections.abc import Iterable, Sequence

import numpy as np

from networks.core.inference.contraction import Contraction
from networks.core.inference.findings import Findings, allowed, impossible
from networks.core.inference.tree import tree_for
from networks.core.network import Network
from networks.core.node import Array


def contraction(network: Network, scopes: Sequence[Sequence[str]], findings: Findings) -> Contraction:
    findings = {name: allowed(network[name], outcome) for name, outcome in network.observed.items()} | findings
    needed = network.ancestors([*findings, *(name for scope in scopes for name in scope)])
    nodes = [node for node in network if node.name in needed]
    tree = tree_for(
        [*scopes, (), *((*node.parents, node.name) for node in nodes)], {node.name: node.width for node in nodes}
    )
    tables = [node.table * findings[node.name] if node.name in findings else node.table for node in nodes]
    return Contraction(tree, [*(np.ones(network.sizes(scope)) for scope in scopes), np.ones(()), *tables])


def log_probability(network: Network, findings: Findings) -> float:
    return float(contraction(network, [], findings).log_total())


def joints(network: Network, scopes: Iterable[Sequence[str]], findings: Findings) -> list[Array]:
    scopes = list(scopes)
    product = contraction(network, scopes, findings)
    if product.log_total() == -np.inf:
        raise impossible(network, findings, lambda some: log_probability(network, some) > -np.inf)
    return [product.marginal(i) for i in range(len(scopes))]
