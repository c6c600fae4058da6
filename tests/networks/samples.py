"""Networks in the states that pages must cope with."""

from dataclasses import replace

from django.urls import reverse

from integration.core.fit import integrate
from networks.core.constraint_json import read_constraints
from networks.core.network import Network
from networks.core.origins import Origin, stamps
from tests.support.diagrams import decision, utility
from tests.support.networks import garden


def url(name, network, *arguments):
    """Of a page, or of an endpoint if the name begins with "api-"."""
    return reverse(name if name.startswith("api-") else f"networks:{name}", args=[network.pk, *arguments])


def with_filler():
    """The garden, with the row of `slippery` given wet = no not assessed."""
    network = garden()
    table, origins = network["slippery"].table.copy(), stamps((2, 2), Origin.IMPORTED)
    table[1], origins[1] = 0.5, Origin.NOT_ASSESSED
    return network.with_nodes([replace(network["slippery"], table=table, origins=origins)])


def fitted():
    """The garden with a fitted table, and an added node that makes season and sprinkler dependent."""
    constraints = [
        {"name": "Watering", "variables": ["season", "sprinkler"], "table": [0.3, 0.2, 0.05, 0.45]},
        {"name": "Falls", "variables": ["slippery"], "given": ["wet"], "table": [0.5, 0.5, None, None]},
    ]
    return integrate(garden(), read_constraints(garden(), constraints), "addnode-eipfp").network


def open_order():
    """Two decisions that may be made in either order. The best is worth 5."""
    nodes = [decision("left", "a b"), decision("right", "a b"), utility("gain", [[1, 5], [2, 3]], ["left", "right"])]
    return Network.of("two hands", nodes)
