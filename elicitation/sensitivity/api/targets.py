"""The endpoint for a network's targets."""

from typing import Annotated

from pydantic import Field

from elicitation.changes.services.lifecycle import change_for
from elicitation.sensitivity.services.target_choice import nodes_on_offer
from groundwork.api import Exact, Input, Integer, Reply, optional
from networks.api.base import NetworkView, VersionOrProposal
from networks.core.network import Network
from networks.services.load_version import load
from networks.services.targets import set_targets, targets_of


class ChosenTargets(Input):
    targets: list[Exact]
    """Chance nodes of the latest version, the main one first."""
    change: Annotated[Integer, Field(ge=1)] = optional()
    """A request's number, to choose among the nodes as that request leaves them."""


class NetworkTargets(Reply):
    targets: list[str]
    revision: int
    """That of the network."""


class Targets(NetworkView):
    tag = "sensitivity"

    def get(self, query: VersionOrProposal) -> NetworkTargets:
        """The nodes that the network is built to answer for, by their names in a version."""
        return self._on(load(self.version_in(query)))

    def put(self, body: ChosenTargets, revision: int | None) -> NetworkTargets:
        """Replaces the targets. They order the experts' questions, and analyses use them by default."""
        change = change_for(self.user, self.network.pk, body.change) if body.change else None
        set_targets(self.user, self.network, body.targets, revision, value := nodes_on_offer(self.network, change))
        return self._on(value)

    def _on(self, value: Network) -> NetworkTargets:
        return NetworkTargets.of(self.network, targets=targets_of(self.network, value))
