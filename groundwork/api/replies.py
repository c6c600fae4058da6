"""The JSON that an endpoint gives for a row of the database, or for any other object.

    class Member(Reply):
        role: Role                                          # membership.role
        username: Annotated[str, From("user.username")]     # membership.user.username

    Member.of(membership)

A docstring under a field describes it in the schema. A shape or dataclass that is the reply already needs no `Reply`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from typing import Annotated, Any, Self, TypeVar

from django.http import HttpResponseBase
from django.utils import timezone
from pydantic import AfterValidator, ConfigDict, model_validator

from groundwork.shapes import Shape

T = TypeVar("T")

Time = Annotated[datetime, AfterValidator(timezone.localtime)]
"""A time, given in the server's zone."""


@dataclass(frozen=True)
class Sent:
    """Annotates a return type with its status. For a finished response, it also says what that holds."""

    status: int
    shape: Any = None
    media_type: str = "application/json"


Created = Annotated[T, Sent(201)]
Download = Annotated[HttpResponseBase, Sent(200, bytes, "*/*")]


@dataclass(frozen=True)
class From:
    """Where a field's value is: a function of the object, or a path of attributes, which gives None past a None."""

    source: str | Callable[[Any], Any]

    def value_in(self, thing: Any) -> Any:
        if callable(self.source):
            return self.source(thing)
        return reduce(lambda at, name: None if at is None else getattr(at, name), self.source.split("."), thing)


class Reply(Shape):
    """The base of what an endpoint gives. Its schema allows other keys, since a later release may add some."""

    model_config = ConfigDict(extra="ignore", use_attribute_docstrings=True)

    @classmethod
    def of(cls, thing: Any, /, **known: Any) -> Self:
        """The reply whose fields are read from the attributes of `thing`, apart from those that are `known`."""
        return cls(**cls._fields_in(thing, known))

    @model_validator(mode="before")
    @classmethod
    def _read_nested_object(cls, value: Any) -> Any:
        # pydantic's own `from_attributes` would turn a refusal that a property raises into a fault of the server.
        return value if isinstance(value, dict) else cls._fields_in(value, {})

    @classmethod
    def _fields_in(cls, thing: Any, known: dict[str, Any]) -> dict[str, Any]:
        return known | {
            name: next((note for note in field.metadata if isinstance(note, From)), From(name)).value_in(thing)
            for name, field in cls.model_fields.items()
            if name not in known
        }
