"""What the API takes, gives and raises."""

from collections.abc import Mapping
from typing import Any

import bayeskeep
from groundwork.errors import Conflict, Error
from networks.core.example import example
from networks.core.network import Network

__all__ = ["AnyNetwork", "Conflict", "Error", "Json", "Network", "as_network", "example"]

Json = Mapping[str, Any]
AnyNetwork = Network | Json


def as_network(network: AnyNetwork) -> Network:
    if isinstance(network, Network):
        return network
    if not isinstance(network, Mapping):
        raise Error(f"Expected a network, and got {type(network).__name__}. To open a file, use read().")
    return bayeskeep.from_json(network)
