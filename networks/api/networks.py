"""Networks themselves: starting, listing, editing and deleting them, and their audit trail."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase, QueryDict
from django.urls import reverse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api.serializers import AuditEntrySerializer
from accounts.models import User
from accounts.services.access import signed_in_user
from groundwork.api.bodies import JSONParser
from groundwork.api.fields import Input, Text
from groundwork.downloads import download
from groundwork.limits import NAME_LENGTH
from groundwork.revisions import IF_MATCH, if_match
from jobs.api import PREFER, JobSerializer, accepted, prefers_job
from jobs.models import Job
from networks.api.base import NetworkView
from networks.api.shapes import FILE, NetworkDocument, NoteSerializer
from networks.core.formats.bayeskeep_json.network import read_json
from networks.core.spreadsheets import MEDIA_TYPES
from networks.models import SUBJECT_LENGTH, Network, Role
from networks.services import network_details
from networks.services.creation import create_example
from networks.services.members import networks_with_role
from networks.services.search import networks_matching
from networks.services.uploads import import_file, import_reading


class NetworkSerializer(serializers.ModelSerializer):
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="Yours.")
    version = serializers.IntegerField(source="head.number", read_only=True, help_text="The latest version's number.")
    node_count = serializers.IntegerField(source="head.node_count", read_only=True)

    class Meta:
        model = Network
        read_only_fields = ["id", "name", "description", "subject", "revision", "created_at"]
        fields = [*read_only_fields, "role", "version", "node_count"]


class CreatedNetworkSerializer(NetworkSerializer):
    import_report = NoteSerializer(source="head.import_report", many=True, read_only=True)

    class Meta(NetworkSerializer.Meta):
        fields = [*NetworkSerializer.Meta.fields, "import_report"]


class NetworkSearch(Input):
    search = Text(required=False, allow_blank=True, help_text="Words that the name or the description must hold.")


class UploadedFile(Input):
    file = serializers.FileField(help_text="In any supported format, gzipped or not.")
    encoding = Text(
        max_length=40,
        required=False,
        allow_blank=True,
        help_text="Such as `gbk`, for a file that is neither Unicode nor Windows-1252 and does not declare its own.",
    )


class NetworkFile(UploadedFile):
    name = Text(max_length=NAME_LENGTH, required=False, help_text="By default, what the file calls the network.")


class NetworkDetails(Input):
    name = Text(max_length=NAME_LENGTH)
    description = Text(allow_blank=True)
    subject = Text(max_length=SUBJECT_LENGTH, help_text="What experts count, in the plural.")


class NetworkDeletion(Input):
    confirm = Text(help_text="The network's name.")


class TrailFormat(Input):
    format = serializers.ChoiceField(list(MEDIA_TYPES))


def _created(user: User, network: Network) -> Response:
    data = CreatedNetworkSerializer(networks_with_role(user).get(pk=network.pk)).data
    return Response(data, 201, headers={"Location": reverse("api-network", args=[network.pk])})


@extend_schema_view(get=extend_schema(parameters=[NetworkSearch]))
class Networks(generics.ListAPIView):
    """The networks of which you are a member, newest first."""

    serializer_class = NetworkSerializer
    queryset = Network.objects.none()
    parser_classes = [JSONParser, MultiPartParser]

    def get_queryset(self) -> QuerySet[Network]:
        search = NetworkSearch.read(self.request.query_params).get("search", "")
        return networks_matching(signed_in_user(self.request), search).order_by("-created_at", "pk")

    @extend_schema(
        request={"application/json": NetworkDocument, "multipart/form-data": NetworkFile},
        parameters=[PREFER],
        responses={201: CreatedNetworkSerializer, 202: JobSerializer},
    )
    def post(self, request: Request) -> Response:
        """Imports a file, or a network as JSON, with you as its owner. `"nodes": []` starts one from nothing."""
        user = signed_in_user(request)
        if not isinstance(request.data, QueryDict):
            return _created(user, import_reading(user, read_json(request.data)))
        sent: dict[str, Any] = NetworkFile.read(request.data)
        file = sent.pop("file")
        found = import_file(user, file.read(), file.name, **sent, wait=not prefers_job(request))
        return accepted(found) if isinstance(found, Job) else _created(user, found)


class Example(APIView):
    @extend_schema(request=None, responses={201: CreatedNetworkSerializer})
    def post(self, request: Request) -> Response:
        """Gives you a copy of the example network, with a change request and constraints to try."""
        return _created(signed_in_user(request), create_example(signed_in_user(request)))


class OneNetwork(NetworkView):
    roles = {"PATCH": Role.ENGINEER, "DELETE": Role.OWNER}
    serializer_class = NetworkSerializer

    def get(self, request: Request, network_id: UUID) -> Response:
        """The network's details, and the number of its latest version."""
        return Response(NetworkSerializer(networks_with_role(self.user).get(pk=network_id)).data)

    @extend_schema(request=NetworkDetails, parameters=[IF_MATCH])
    def patch(self, request: Request, network_id: UUID) -> Response:
        """Edits its name, description or subject. Its nodes change only through change requests."""
        network_details.edit_details(
            self.user, self.network, if_match(request), **NetworkDetails.read(request.data, True)
        )
        return self.get(request, network_id)

    @extend_schema(parameters=[NetworkDeletion])
    def delete(self, request: Request, network_id: UUID) -> Response:
        """Deletes the network for good, with all its versions, change requests and answers."""
        network_details.delete_network(self.user, self.network, NetworkDeletion.read(request.query_params)["confirm"])
        return Response(status=204)


class Trail(NetworkView):
    roles = {"GET": Role.ENGINEER}
    serializer_class = AuditEntrySerializer

    @extend_schema(responses=AuditEntrySerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """Who did what to the network, newest first."""
        return self.paged(self.page_of(network_details.trail(self.user, self.network)))


class TrailFile(NetworkView):
    roles = {"GET": Role.ENGINEER}

    @extend_schema(parameters=[TrailFormat], responses=FILE)
    def get(self, request: Request, network_id: UUID) -> HttpResponseBase:
        """The whole audit trail as a spreadsheet."""
        return download(
            *network_details.trail_file(self.user, self.network, TrailFormat.read(request.query_params)["format"])
        )
