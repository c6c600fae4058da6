import pytest

from networks.core.saved_cases import Case
from networks.services.saved_cases import save_case
from tests.support.operations import SLICKER
from tests.support.review import in_review


@pytest.fixture
def change(network, engineer):
    """The engineer's request, in review, which raises P(slippery given wet) from 0.35 to 0.8."""
    return in_review(engineer, network, SLICKER, title="Slicker paths")


@pytest.fixture
def guard(network, owner):
    """A saved case that passes, and that `change` breaks."""
    return save_case(owner, network, Case("Wet paths", {"wet": ("yes",)}, "slippery", ("yes",), (0.3, 0.4)))


@pytest.fixture
def alone(network, engineer):
    """The network, with its owner as the sole engineer."""
    network.memberships.filter(user=engineer).delete()
    return network
