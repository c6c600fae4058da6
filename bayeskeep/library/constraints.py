"""Checking constraints and fitting a network to them."""

import warnings
from collections.abc import Sequence
from typing import Any

import integration.core.conflicts.compromise
import integration.core.fit
import integration.core.incident
import integration.core.reporting.report
from bayeskeep.library.values import AnyNetwork, Json, as_network
from integration.core.incident import Incident
from integration.core.methods import METHODS, Nodes
from integration.core.progress import Progress
from integration.core.result import Result
from networks.core.constraint import Constraint
from networks.core.constraint_json import read_constraints
from networks.core.network import DEFAULT_METHOD, Network


def incident(network: AnyNetwork, constraints: Sequence[Json]) -> Incident:
    """Which constraints state a dependency that the network's arcs rule out."""
    network = as_network(network)
    return integration.core.incident.incident(network, read_constraints(network, constraints))


def integrate(
    network: AnyNetwork, constraints: Sequence[Json], method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Result:
    """Fit the network to these constraints and its earlier ones, of which any with the same name is restated.

    Raises `Conflict` if nothing can meet them. Warns if a method that adds no nodes changed the network far more
    than the constraints need.
    """
    network = as_network(network)
    result = integration.core.fit.integrate(network, read_constraints(network, constraints), method, progress)
    if METHODS[method].nodes is Nodes.NONE and result.warning:
        warnings.warn(result.warning, stacklevel=2)
    return result


def report(result: Result) -> dict[str, Any]:
    """All that review shows of a fit, as JSON."""
    return integration.core.reporting.report.report(result)


def compare_methods(network: AnyNetwork, constraints: Sequence[Json]) -> list[dict[str, Any]]:
    """A row of scores for each method, or the reason for its `failure`."""
    return integration.core.reporting.report.compare(*_with_earlier(as_network(network), constraints))


def compromise(network: AnyNetwork, constraints: Sequence[Json]) -> dict[str, Any]:
    """For constraints that conflict: the `softened` tables, and all the `constraints` to integrate into the source."""
    return integration.core.conflicts.compromise.compromise(*_with_earlier(as_network(network), constraints)).as_json()


def _with_earlier(network: Network, constraints: Sequence[Json]) -> tuple[Network, list[Constraint]]:
    return network.source, integration.core.fit.with_restated(
        network.constraints, read_constraints(network, constraints)
    )
