"""The nodes among which a network's targets are chosen."""

from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import ChangeRequest
from networks.core.network import Network as NetworkValue
from networks.models import Network
from networks.services.load_version import load


def nodes_on_offer(network: Network, change: ChangeRequest | None) -> NetworkValue:
    """The network as a request leaves it, so that its new nodes can order its questions, or else the latest version."""
    return plan_for(change, {}).working_copy.network if change else load(network.latest)
