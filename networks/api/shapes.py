"""Parts of the schema that several endpoints share."""

from typing import Annotated, Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import Direction
from pydantic import Field
from rest_framework import serializers

from groundwork.api.fields import Shaped
from groundwork.shapes import Number
from networks.core.formats.bayeskeep_json.network import NetworkShape

Evidence = dict[str, str | list[str]]
Pair = Annotated[list[Number], Field(min_length=2, max_length=2)]

FILE: Any = {(200, "*/*"): OpenApiTypes.BINARY}


class NoteSerializer(serializers.Serializer):
    """One way in which a network differs from its file."""

    topic = serializers.CharField(help_text="`not assessed`, `normalised`, `interpreted` or `not kept`.")
    message = serializers.CharField()
    nodes = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.CharField(), help_text="The first few, as the file has them.")


class NetworkDocument(serializers.Serializer):
    """Only for the schema: the reader of the native format checks a network, and its writer spells one out."""


class NetworkDocumentSchema(OpenApiSerializerExtension):
    target_class = NetworkDocument

    def map_serializer(self, auto_schema: Any, direction: Direction) -> dict[str, Any]:
        return auto_schema._map_serializer_field(Shaped(NetworkShape), direction)
