"""Starting to draw a change, and the graph that a change request's page shows."""

from typing import Any

from accounts.models import User
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.services.cached_plan import plan_on
from elicitation.changes.services.open_change import open_change
from elicitation.core.comparison.marked_graph import marked_graph
from networks.models import Network, Role
from networks.services.access import require
from networks.services.graph_json import arrangement


def start_drawing(user: User, network: Network) -> ChangeRequest:
    """A request to draw in: the user's draft if that is still blank, or is the network's first, or else a new one."""
    require(user, network.pk, Role.ENGINEER)
    drafts = network.changes.filter(author=user, base=network.latest, status=Status.DRAFT)
    waiting = drafts.filter(operations=[]) if network.latest.node_count else drafts
    return waiting.first() or open_change(user, network, "", [])


def graph_of(change: ChangeRequest) -> dict[str, Any]:
    return marked_graph(plan_on(change.base, change.operations), arrangement(change.base))
