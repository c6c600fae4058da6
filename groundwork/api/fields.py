"""What a request's body may hold. REST framework's own fields read `true` as 1.0 and ignore a misspelt key.

    class NewChange(Input):
        title = Text(max_length=200)
        weight = Number(min_value=0, required=False)
        operations = Shaped(list[Operation])        # documented exactly, and left for the core to validate

    @extend_schema(request=NewChange, responses={201: ChangeSerializer})
    def post(self, request, pk):
        change = open_change(request.user, network, **NewChange.read(request.data))

Errors, authentication and Idempotency-Key are added to the schema for you. A view that takes a file says
`parser_classes = [MultiPartParser]`. `Input.read(request.query_params)` reads a query string.
"""

import math
from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from groundwork.names import UNPRINTABLE
from groundwork.wording import quoted, suggestion


class Input(serializers.Serializer):
    """The base of a request's body or query string. It refuses keys that it does not declare."""

    @classmethod
    def read(cls, data: Any, partial: bool = False) -> dict[str, Any]:
        serializer = cls(data=data, partial=partial)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for field in fields.values():
            if isinstance(field, serializers.ChoiceField):
                choices = quoted(map(str, field.choices), "or")
                field.error_messages = {**field.error_messages, "invalid_choice": f"This should be {choices}."}
        return fields

    def to_internal_value(self, data: Any) -> Any:
        # Query strings and forms carry more than the view's own fields: the page, the CSRF token.
        if isinstance(data, Mapping) and not isinstance(data, QueryDict):
            for key in data:
                if key not in self.fields:
                    raise serializers.ValidationError({key: [f"There is no such key.{suggestion(key, self.fields)}"]})
        return super().to_internal_value(data)


def _require(field: serializers.Field, data: object, *types: type) -> None:
    """In JSON a value must be of one of `types`. Query strings and forms have only text."""
    if type(data) not in types and not isinstance(getattr(field.root, "initial_data", None), QueryDict):
        field.fail("invalid")


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        _require(self, data, int, float)
        number = super().to_internal_value(data)
        if not math.isfinite(number):
            self.fail("invalid")
        return number


class Integer(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        _require(self, data, int, float)
        number = super().to_internal_value(data)
        if abs(number) >= 2**63:
            self.fail("invalid")
        return number


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        _require(self, data, bool)
        return super().to_internal_value(data)


class Text(serializers.CharField):
    default_error_messages = {"unprintable": "Text cannot hold control characters."}

    def to_internal_value(self, data: Any) -> str:
        _require(self, data, str)
        text = super().to_internal_value(data)
        if UNPRINTABLE.search(text):
            self.fail("unprintable")
        return text


class Shaped(serializers.Field):
    """JSON of a type that pydantic can describe, passed through untouched in either direction."""

    def __init__(self, shape: Any, **options: Any) -> None:
        super().__init__(**options)
        self.shape = shape

    def to_internal_value(self, data: Any) -> Any:
        return data

    def to_representation(self, value: Any) -> Any:
        return value
