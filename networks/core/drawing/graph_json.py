"""The JSON from which a network's page draws its graph: the nodes and arcs, and the marginals given some evidence."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

from networks.core.drawing.positions import MOST_BARS, Arrangement, box
from networks.core.inference import Evidence, distributions, expected_utility, marginals, utilities
from networks.core.inference.diagrams import decisions_of
from networks.core.inference.evidence import allowed
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.rows import unassessed_rows
from networks.core.scales import mean_and_spread, number_in


def structure(network: Network, drawn: Arrangement) -> dict[str, Any]:
    """The source's nodes and arcs, as they are `drawn`.

    Added nodes are machinery, so the nodes that they constrain are marked instead.
    """
    source = network.source
    constrained = {name for constraint in network.constraints for name in constraint.axes}
    missing = unassessed_rows(network)
    nodes = [drawn_node(node, drawn, node.name in constrained, node.name in missing.chosen) for node in source]
    arcs = [
        {"parent": parent, "child": node.name, "dashed": node.kind is Kind.DECISION}
        for node in source
        for parent in node.parents
    ]
    return {"nodes": nodes, "arcs": arcs, "scale": drawn.scale, "mostBars": MOST_BARS, "unassessed": len(missing)}


def drawn_node(node: Node, drawn: Arrangement, is_constrained: bool, is_unassessed: bool) -> dict[str, Any]:
    centre, lines = drawn.centres[node.name], drawn.lines[node.name]
    width, height = box(node, lines)
    return {
        "name": node.name,
        "label": node.label,
        "lines": lines,
        "kind": node.kind,
        "outcomes": node.outcomes,
        "outcomeLabels": node.outcome_labels if any(node.outcome_titles) else None,
        "constrained": is_constrained,
        "unassessed": is_unassessed,
        "x": centre[0],
        "y": centre[1],
        "width": width,
        "height": height,
        **({"colour": node.colour, "group": node.group} if node.colour or node.group else {}),
    } | ({"numeric": node.is_numeric, "unit": node.unit} if node.is_numeric or node.unit else {})


def beliefs(network: Network, evidence: Evidence, order: Sequence[str] | None) -> dict[str, Any]:
    """Each node's probabilities or expected utility. It is refused whenever `query` is."""
    found = distributions(network, evidence, order)
    shown: dict[str, Any] = {"probabilities": found, "utilities": {}, "expectedUtility": None}
    if network.is_influence_diagram:
        shown["expectedUtility"] = expected_utility(network, evidence, order)
        shown["utilities"] = utilities(network, evidence, order)
        found |= {name: p.tolist() for name, p in marginals(network, evidence, decisions_of(network), order).items()}
    numbers = {n.name: _numbers(n, found[n.name], evidence.get(n.name)) for n in network if n.is_numeric}
    if likelihoods := {name: finding for name, finding in evidence.items() if isinstance(finding, Mapping)}:
        shown["likelihoods"] = likelihoods
    return shown | ({"numbers": numbers} if numbers else {})


def _numbers(node: Node, probabilities: Sequence[float], finding: Any) -> dict[str, Any]:
    """A numeric node's mean and spread, or the number that was measured, and the outcomes that its finding allows."""
    moments = mean_and_spread(node, probabilities)
    if finding is None or isinstance(finding, Mapping):
        return {"moments": moments}
    (first, *others), held = finding, list(compress(node.outcomes, allowed(node, finding)))
    measured = None if others else number_in(node, first)
    return {"moments": moments if measured is None else (measured, 0), "found": held}
