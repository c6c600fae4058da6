"""The endpoints for networks themselves: starting, listing, editing and deleting them, and their audit trail."""

from typing import Annotated, Any, Literal
from uuid import UUID

from django.urls import reverse
from pydantic import Field
from rest_framework.parsers import MultiPartParser

from accounts.api.shapes import AuditEntry
from groundwork.api import (
    Created,
    Download,
    Filled,
    From,
    Input,
    Page,
    Reply,
    Time,
    Title,
    Trimmed,
    as_is,
    optional,
)
from groundwork.api.bodies import JSONParser
from groundwork.api.endpoint import Endpoint
from groundwork.downloads import download
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.base import NetworkView
from networks.api.shapes import ImportNote, NetworkUpload
from networks.core.formats.bayeskeep_json.network import NetworkShape, read_json
from networks.core.spreadsheets import MEDIA_TYPES
from networks.models import SUBJECT_LENGTH, Network, Role
from networks.services import network_details
from networks.services.creation import create_example
from networks.services.members import networks_with_role
from networks.services.search import networks_matching
from networks.services.uploads import import_file, import_reading


class NetworkSummary(Reply):
    id: UUID
    name: str
    description: str
    subject: str
    revision: int
    created_at: Time
    role: Role
    """Yours."""
    version: Annotated[int, From("head.number")]
    """The latest version's number."""
    node_count: Annotated[int, From("head.node_count")]


class CreatedNetwork(NetworkSummary):
    import_report: Annotated[list[ImportNote], From("head.import_report")]


class NetworkSearch(Input):
    search: Trimmed = ""
    """Words that the name or the description must hold."""


class NetworkFile(NetworkUpload):
    name: Title = optional()
    """By default, what the file calls the network."""


class NetworkDetails(Input):
    name: Title = optional()
    description: Trimmed = optional()
    subject: Annotated[Filled, Field(max_length=SUBJECT_LENGTH)] = optional()
    """What experts count, in the plural."""


class NetworkDeletion(Input):
    confirm: Filled
    """The network's name."""


class TrailFormat(Input):
    format: Literal[*MEDIA_TYPES]  # type: ignore[valid-type]


def _created(view: Endpoint, network: Network) -> CreatedNetwork:
    view.headers["Location"] = reverse("api-network", args=[network.pk])
    return CreatedNetwork.of(networks_with_role(view.user).get(pk=network.pk))


class Networks(Endpoint):
    parser_classes = [JSONParser, MultiPartParser]

    def get(self, query: NetworkSearch) -> Page[NetworkSummary]:
        """The networks of which you are a member, newest first."""
        return self.page(networks_matching(self.user, query.search).order_by("-created_at", "pk"), NetworkSummary.of)

    def post(
        self, body: NetworkFile | Annotated[Any, as_is(NetworkShape)], wait: bool
    ) -> Created[CreatedNetwork] | Accepted:
        """Imports a file, or a network as JSON, with you as its owner. `"nodes": []` starts one from nothing."""
        if not isinstance(body, NetworkFile):
            return _created(self, import_reading(self.user, read_json(body)))
        found = import_file(self.user, body.file.read(), str(body.file.name), body.name or "", body.encoding, wait)
        return accepted(found) if isinstance(found, Job) else _created(self, found)


class Example(Endpoint):
    def post(self) -> Created[CreatedNetwork]:
        """Gives you a copy of the example network, with a change request and constraints to try."""
        return _created(self, create_example(self.user))


class OneNetwork(NetworkView):
    roles = {"DELETE": Role.OWNER}

    def get(self) -> NetworkSummary:
        """The network's details, and the number of its latest version."""
        return NetworkSummary.of(networks_with_role(self.user).get(pk=self.network.pk))

    def patch(self, body: NetworkDetails, revision: int | None) -> NetworkSummary:
        """Edits its name, description or subject. Its nodes change only through change requests."""
        network_details.edit_details(self.user, self.network, revision, **body.sent())
        return self.get()

    def delete(self, query: NetworkDeletion) -> None:
        """Deletes the network for good, with all its versions, change requests and answers."""
        network_details.delete_network(self.user, self.network, query.confirm)


class Trail(NetworkView):
    roles = {"GET": Role.ENGINEER}

    def get(self) -> Page[AuditEntry]:
        """Who did what to the network, newest first."""
        return self.page(network_details.trail(self.user, self.network), AuditEntry.of)


class TrailFile(NetworkView):
    roles = {"GET": Role.ENGINEER}

    def get(self, query: TrailFormat) -> Download:
        """The whole audit trail as a spreadsheet."""
        return download(*network_details.trail_file(self.user, self.network, query.format))
