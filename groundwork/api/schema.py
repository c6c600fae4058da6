"""Adds to the OpenAPI schema what every endpoint shares, and what `groundwork.api.fields` knows."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiSerializerExtension, OpenApiSerializerFieldExtension
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import Direction, OpenApiParameter
from pydantic import TypeAdapter

from groundwork.api import idempotency
from groundwork.api.fields import Input, Shaped

REF = "#/components/schemas/{model}"

ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "detail"],
            "properties": {
                "code": {"type": "string", "description": "The kind of refusal, for programs."},
                "message": {"type": "string", "description": "The cause and the place, for people."},
                "detail": {"type": "object", "description": "`fields` where invalid, `constraints` in a conflict."},
            },
        }
    },
}

STATUSES = {
    "400": "The request is malformed or invalid, or asks for something that cannot be done.",
    "401": "The token is missing, wrong or revoked.",
    "403": "Your role does not allow this.",
    "404": "There is no such thing, or none that you may see.",
    "409": "The thing has changed since you read it, constraints conflict, or the Idempotency-Key is in use.",
    "413": "The request, or the work that it needs, is past a limit.",
    "415": "The body is not of a type that this endpoint reads.",
    "429": "Too many requests. Wait for as long as Retry-After says.",
    "503": "The database is away, or the disk is full.",
}

IDEMPOTENCY_KEY = OpenApiParameter(
    idempotency.HEADER,
    str,
    OpenApiParameter.HEADER,
    description="Any unique text. For a day, repeating the request with it returns the first answer and does nothing.",
)


def _register(schema: openapi.AutoSchema, name: str, definition: dict[str, Any]) -> None:
    schema.registry.register_on_missing(ResolvedComponent(name, ResolvedComponent.SCHEMA, definition, name))


class AutoSchema(openapi.AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        return [IDEMPOTENCY_KEY] if self.method == "POST" else []

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            _register(self, "Error", ERROR)
            content = {"application/json": {"schema": {"$ref": REF.format(model="Error")}}}
            for status, description in STATUSES.items():
                if status != "415" or "requestBody" in operation:
                    operation["responses"].setdefault(status, {"description": description, "content": content})
        return operation


class ShapedSchema(OpenApiSerializerFieldExtension):
    target_class = Shaped
    match_subclasses = True

    def map_serializer_field(self, auto_schema: openapi.AutoSchema, direction: Direction) -> dict[str, Any]:
        # Inside a list, so that a model at the top becomes a named component too.
        schema = TypeAdapter(list[self.target.shape]).json_schema(ref_template=REF)  # type: ignore[name-defined]
        for name, definition in schema.get("$defs", {}).items():
            _register(auto_schema, name, definition)
        return schema["items"]


class InputSchema(OpenApiSerializerExtension):
    target_class = Input
    match_subclasses = True

    def map_serializer(self, auto_schema: openapi.AutoSchema, direction: Direction) -> dict[str, Any]:
        schema = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        return schema | {"additionalProperties": False}
