"""What a network's page draws, as JSON: the structure, which is fixed, and the beliefs, which follow the findings."""

from collections.abc import Sequence
from typing import Any

from networks.core.inference import Evidence, expected_utility, marginals, query, utilities
from networks.core.inference.diagrams import decisions_of
from networks.core.layout import MOST_BARS, arranged, box, wraps
from networks.core.network import Network
from networks.core.node import Kind
from networks.core.rows import unassessed_rows


def structure(network: Network) -> dict[str, Any]:
    """The source's nodes and arcs. Added nodes are machinery, so the nodes that they constrain are marked instead."""
    source = network.source
    drawn = arranged(source)
    constrained = {name for constraint in network.constraints for name in constraint.axes}
    missing = unassessed_rows(network)
    nodes = [
        {
            "name": node.name,
            "label": node.label,
            "wraps": wraps(node),
            "kind": node.kind.value,
            "outcomes": node.outcomes,
            "outcomeLabels": node.outcome_labels,
            "constrained": node.name in constrained,
            "unassessed": node.name in missing.chosen,
        }
        | dict(zip(("x", "y", "width", "height"), drawn.centres[node.name] + box(node), strict=True))
        for node in source
    ]
    arcs = [
        {"parent": parent, "child": node.name, "dashed": node.kind is Kind.DECISION}
        for node in source
        for parent in node.parents
    ]
    return {"nodes": nodes, "arcs": arcs, "scale": drawn.scale, "mostBars": MOST_BARS, "unassessed": len(missing)}


def beliefs(network: Network, evidence: Evidence, order: Sequence[str] | None) -> dict[str, Any]:
    """Each node's probabilities or expected utility. It is refused whenever `query` is."""
    found = {name: list(outcomes.values()) for name, outcomes in query(network, evidence, order).items()}
    if not network.is_influence_diagram:
        return {"probabilities": found, "utilities": {}, "expectedUtility": None}
    total = expected_utility(network, evidence, order)
    found |= {name: p.tolist() for name, p in marginals(network, evidence, decisions_of(network), order).items()}
    return {"probabilities": found, "utilities": utilities(network, evidence, order), "expectedUtility": total}
