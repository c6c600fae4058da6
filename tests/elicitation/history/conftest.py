import pytest

from tests.support.review import in_review, merged


@pytest.fixture
def land(network, owner, engineer):
    """Merges a request for operations that need no answers."""
    return lambda *operations: merged(in_review(owner, network, *operations), engineer)


@pytest.fixture
def root(network):
    return f"/api/v1/networks/{network.pk}/"


@pytest.fixture
def page(client, engineer):
    client.force_login(engineer)
    return client
