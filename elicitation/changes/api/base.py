"""The base class of the REST views under a change request's path."""

from elicitation.changes.services.lifecycle import change_for
from networks.api.base import NetworkView


class ChangeView(NetworkView):
    """An endpoint that has `self.change`, as well as `self.network`."""

    tag = "change requests"

    def find(self) -> None:
        self.change = change_for(self.user, self.kwargs["network_id"], self.kwargs["number"], self.role)
        self.network = self.change.network
