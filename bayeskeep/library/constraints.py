"""Checking constraints and fitting a network to them."""

from collections.abc import Sequence

import integration.core.fit
import integration.core.incident
from bayeskeep.library.values import AnyNetwork, Json, as_network
from integration.core.incident import Incident
from integration.core.progress import Progress
from integration.core.result import Result
from networks.core.constraint_json import read_constraints
from networks.core.network import DEFAULT_METHOD


def incident(network: AnyNetwork, constraints: Sequence[Json]) -> Incident:
    """Which constraints state a dependency that the network's arcs rule out."""
    network = as_network(network)
    return integration.core.incident.incident(network, read_constraints(network, constraints))


def integrate(
    network: AnyNetwork, constraints: Sequence[Json], method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Result:
    """Fit the network to these constraints and its earlier ones. Raises `Conflict` if nothing can meet them."""
    network = as_network(network)
    return integration.core.fit.integrate(network, read_constraints(network, constraints), method, progress)
