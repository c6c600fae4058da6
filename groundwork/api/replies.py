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
from functools import cache, partial, reduce
from operator import attrgetter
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

    def reader(self) -> Callable[[Any], Any]:
        if callable(self.source):
            return self.source
        return partial(reduce, lambda at, name: None if at is None else getattr(at, name), self.source.split("."))


class Reply(Shape):
    """The base of what an endpoint gives. Its schema allows other keys, since a later release may add some."""

    model_config = ConfigDict(extra="ignore", use_attribute_docstrings=True)

    @classmethod
    def of(cls, thing: Any, /, **known: Any) -> Self:
        """The reply whose fields are read from the attributes of `thing`, apart from those that are `known`."""
        return cls(**_fields_in(thing, cls, known))

    @model_validator(mode="before")
    @classmethod
    def _read_nested_object(cls, value: Any) -> Any:
        # pydantic's own `from_attributes` would turn a refusal that a property raises into a fault of the server.
        return value if isinstance(value, dict) else _fields_in(value, cls, {})


def _fields_in(thing: Any, shape: type, known: dict[str, Any]) -> dict[str, Any]:
    return known | {name: read(thing) for name, read in _readers(shape).items() if name not in known}


@cache
def _readers(shape: type[Reply]) -> dict[str, Callable[[Any], Any]]:
    """For each field of a reply, the function that reads it from an object."""
    return {
        name: next((note.reader() for note in field.metadata if isinstance(note, From)), attrgetter(name))
        for name, field in shape.model_fields.items()
    }
