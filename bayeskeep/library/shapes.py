"""Networks to and from the JSON shape `bayeskeep/1`."""

from collections.abc import Mapping
from typing import Any

from networks.core.formats.bayeskeep_json.network import network_json, read_json
from networks.core.network import Network


def from_json(data: Mapping[str, Any]) -> Network:
    return read_json(dict(data)).network


def to_json(network: Network) -> dict[str, Any]:
    return network_json(network)
