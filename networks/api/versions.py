"""Reading a version: its nodes, the rows of its tables, and its files."""

from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from pydantic_core import from_json
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from groundwork.api.fields import Flag, Shaped, Text
from groundwork.downloads import download, streamed
from groundwork.errors import Error
from groundwork.shapes import parse
from jobs.api import PREFER, JobSerializer, accepted, prefers_job
from jobs.models import Job
from networks.api.base import NetworkView, VersionChoice, name_field
from networks.api.shapes import FILE, NetworkDocument, NoteSerializer, Pair
from networks.core.formats import write_chunks
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.origins import Origin
from networks.core.rows import Row, matching_rows, unassessed_rows
from networks.models import Version
from networks.services import downloads
from networks.services.access import version_of
from networks.services.load_version import load
from networks.services.version_tags import tag_of


class VersionSerializer(serializers.ModelSerializer):
    number = serializers.IntegerField(read_only=True)
    author = serializers.CharField(source="author.username", read_only=True)
    import_report = NoteSerializer(many=True, read_only=True)

    class Meta:
        model = Version
        read_only_fields = ["message", "created_at", "node_count", "method", "digest"]
        fields = ["number", "author", *read_only_fields, "import_report"]


class NodeSummarySerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    kind = Shaped(Kind)
    outcomes = Shaped(list[str])
    outcome_titles = Shaped(list[str])
    parents = Shaped(list[str])
    children = Shaped(list[str])
    position = Shaped(Pair | None)
    weights = Shaped(list[float] | None, help_text="Of the parents, in a weighted sum.")
    row_count = serializers.IntegerField()
    constraints = Shaped(list[str], help_text="The names of those that mention the node.")


class TableRowSerializer(serializers.Serializer):
    node = serializers.CharField(source="node.name")
    row = serializers.IntegerField(source="index", help_text="Counts from 0, with the last parent fastest.")
    given = Shaped(dict[str, str])
    numbers = Shaped(list[float], help_text="One for each outcome, or the one utility.")
    origins = serializers.SerializerMethodField(help_text=", ".join(f"`{origin.label}`" for origin in Origin))
    versions = serializers.SerializerMethodField(help_text="The number of the version that set each entry.")
    source_numbers = Shaped(list[float] | None, source="source", help_text="Before the fit, where they differ.")

    def get_origins(self, row: Row) -> list[str]:
        return [entry.origin.label for entry in row.entries]

    def get_versions(self, row: Row) -> list[int]:
        return [entry.version for entry in row.entries]


class NodeChoice(VersionChoice):
    node = name_field(required=False, help_text="Only the node of this name.")


class RowChoice(VersionChoice):
    node = name_field()
    given = Text(required=False, help_text='Only rows with these outcomes of parents, as JSON: `{"smoke": "yes"}`.')


class FileChoice(VersionChoice):
    format = serializers.ChoiceField(list(downloads.TYPES), default="json", help_text="CSV and XLSX hold the tables.")
    node = name_field(required=False, help_text="In CSV or XLSX, only this node's table.")
    unfolded = Flag(required=False, help_text="Write added nodes as they are, for the other tool to observe.")


class Versions(NetworkView):
    serializer_class = VersionSerializer

    @extend_schema(responses=VersionSerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """Newest first."""
        merged = self.network.versions.filter(number__isnull=False)
        return self.paged(self.page_of(merged.select_related("author").order_by("-number")))


class OneVersion(NetworkView):
    serializer_class = VersionSerializer

    def get(self, request: Request, network_id: UUID, number: int) -> Response:
        """Who made a version and when, with its import report."""
        return Response(VersionSerializer(version_of(self.network, number)).data)


class VersionNetwork(NetworkView):
    @extend_schema(responses=NetworkDocument)
    def get(self, request: Request, network_id: UUID, number: int) -> HttpResponseBase:
        """The whole network in the format `bayeskeep/1`."""
        version = version_of(self.network, number)
        return streamed(write_chunks(load(version), "json", tag_of(version)), "application/json")


class Nodes(NetworkView):
    serializer_class = NodeSummarySerializer

    @extend_schema(parameters=[NodeChoice], responses=NodeSummarySerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """The nodes without their tables. Added nodes are left out."""
        asked = NodeChoice.read(request.query_params)
        value = load(self.version_in(asked))
        nodes = [value.source[asked["node"]]] if "node" in asked else list(value.source)
        return self.paged([_summary(value, node) for node in self.page_of(nodes)])


class TableRows(NetworkView):
    serializer_class = TableRowSerializer

    @extend_schema(parameters=[RowChoice], responses=TableRowSerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """The rows of a node's fitted table, with where each entry came from."""
        asked = RowChoice.read(request.query_params)
        try:
            given: dict[str, str] = parse(dict[str, str], from_json(asked.get("given", "{}")), '"given"')
        except ValueError:
            raise Error('"given" should be JSON, such as {"smoke": "yes"}.') from None
        return self.paged(self.page_of(matching_rows(load(self.version_in(asked)), asked["node"], given)))


class UnassessedRows(NetworkView):
    serializer_class = TableRowSerializer

    @extend_schema(parameters=[VersionChoice], responses=TableRowSerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """The rows that hold a filler. The operations `reassess` and `accept_fillers` settle them."""
        version = self.version_in(VersionChoice.read(request.query_params))
        return self.paged(self.page_of(unassessed_rows(load(version))))


class Download(NetworkView):
    @extend_schema(
        parameters=[FileChoice, PREFER],
        responses={(200, "application/json"): NetworkDocument, **FILE, 202: JobSerializer},
    )
    def get(self, request: Request, network_id: UUID) -> HttpResponseBase:
        """A version as a file, which records that version so that it can come back."""
        asked = FileChoice.read(request.query_params)
        wanted = downloads.Wanted(asked["format"], asked.get("node", ""), asked.get("unfolded", False))
        found = downloads.version_file(self.version_in(asked), wanted, wait=not prefers_job(request))
        return accepted(found) if isinstance(found, Job) else download(*found)


def _summary(network: Network, node: Node) -> dict[str, Any]:
    return vars(node) | {
        "children": network.source.children[node.name],
        "row_count": len(node.rows),
        "constraints": [constraint.name for constraint in network.constraints if node.name in constraint.axes],
    }
