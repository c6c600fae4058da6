"""What the endpoints under /networks/{network_id}/ share."""

from typing import Annotated
from uuid import UUID

from django.shortcuts import get_object_or_404
from pydantic import Field

from groundwork.api import Input, Integer, optional
from groundwork.api.endpoint import Endpoint
from networks.models import Role, Version
from networks.services.access import network_for, version_of


class VersionOrProposal(Input):
    version: Annotated[Integer, Field(ge=1)] | UUID = optional()
    """A version's number, or a proposal's id. By default, the latest version."""


class NetworkView(Endpoint):
    """An endpoint that has `self.network`. Any member may read, and engineers may write. The services check too."""

    roles: dict[str, Role] = {}
    """The role for each HTTP method that departs from that rule."""

    @property
    def role(self) -> Role:
        method = "GET" if self.request.method == "HEAD" else str(self.request.method)
        return self.roles.get(method, Role.VIEWER if method == "GET" else Role.ENGINEER)

    def find(self) -> None:
        self.network = network_for(self.user, self.kwargs["network_id"], self.role)

    def version_in(self, choice: VersionOrProposal) -> Version:
        if isinstance(choice.version, UUID):
            return get_object_or_404(self.network.versions, pk=choice.version)
        return version_of(self.network, choice.version)
