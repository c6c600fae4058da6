"""A stored network with a fixed cast of members."""

import pytest

from networks.models import Membership, Role
from networks.services.creation import create_network
from tests.support.networks import garden


@pytest.fixture
def keep(owner, engineer, viewer):
    """Stores a network value, with `owner`, `engineer` and `viewer` as its members."""

    def keep(value):
        network = create_network(owner, value, "Imported")
        Membership.objects.create(network=network, user=engineer, role=Role.ENGINEER)
        Membership.objects.create(network=network, user=viewer, role=Role.VIEWER)
        return network

    return keep


@pytest.fixture
def network(keep):
    return keep(garden())
