"""The questions that a network answers. All of them observe its added nodes."""

from collections.abc import Iterable, Sequence
from math import exp

from networks.core.inference.diagrams import with_random_decisions
from networks.core.inference.fillers import fillers_reached, refuse_rows
from networks.core.inference.findings import Evidence, findings_of
from networks.core.inference.posterior import joints, log_probability
from networks.core.network import Network
from networks.core.node import Array, Kind


def query(network: Network, evidence: Evidence | None = None) -> dict[str, dict[str, float]]:
    found = marginals(network, evidence)
    if unassessed := [node for node in network if node.unassessed_rows.size]:
        refuse_rows(
            network, fillers_reached(with_random_decisions(network), unassessed, findings_of(network, evidence))
        )
    return {name: dict(zip(network[name].outcomes, p.tolist(), strict=True)) for name, p in found.items()}


def marginals(
    network: Network, evidence: Evidence | None = None, nodes: Iterable[str] | None = None
) -> dict[str, Array]:
    if nodes is None:
        nodes = [node.name for node in network if node.kind is Kind.CHANCE and node.name not in network.observed]
    nodes = list(nodes)
    found = joints(with_random_decisions(network), [[name] for name in nodes], findings_of(network, evidence))
    return dict(zip(nodes, found, strict=True))


def joint(network: Network, variables: Sequence[str], evidence: Evidence | None = None) -> Array:
    return joints(with_random_decisions(network), [variables], findings_of(network, evidence))[0]


def families(network: Network, nodes: Iterable[str], evidence: Evidence | None = None) -> dict[str, Array]:
    scopes = {name: (*network[name].parents, name) for name in nodes}
    found = joints(with_random_decisions(network), scopes.values(), findings_of(network, evidence))
    return dict(zip(scopes, found, strict=True))


def probability(network: Network, evidence: Evidence) -> float:
    plain = with_random_decisions(network)
    return exp(log_probability(plain, findings_of(network, evidence)) - log_probability(plain, {}))
