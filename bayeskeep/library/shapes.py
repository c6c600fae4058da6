"""Networks to and from the JSON shape `bayeskeep/1`."""

from collections.abc import Mapping
from typing import Any

from networks.core.formats.bayeskeep_json.network import network_json, read_json
from networks.core.network import Network


def from_json(data: Mapping[str, Any]) -> Network:
    """Build a network from its JSON shape, which docs/files.md describes, and check that it is valid.

    A table is one flat list, row after row.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> rain = {"name": "rain", "outcomes": ["yes", "no"], "parents": [], "table": [0.2, 0.8]}
    >>> wet = {"name": "wet", "outcomes": ["yes", "no"], "parents": ["rain"], "table": [0.9, 0.1, 0.5, 0.5]}
    >>> garden = bk.from_json({"format": "bayeskeep/1", "name": "garden", "nodes": [rain, wet]})
    >>> round(bk.query(garden)["wet"]["yes"], 2)
    0.58
    """
    return read_json(dict(data)).network


def to_json(network: Network) -> dict[str, Any]:
    """Return a network as plain lists and dictionaries, with its constraints and origins. `from_json` reads it back.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> season = bk.to_json(bk.example())["nodes"][0]
    >>> season["name"], season["outcomes"], season["table"]
    ('season', ['winter', 'summer'], [0.4, 0.6])
    """
    return network_json(network)
