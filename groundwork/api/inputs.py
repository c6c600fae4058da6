"""What a request's body or query string may hold, and how it is read.

    class NewNote(Input):
        title: Title
        weight: Annotated[Number, Field(ge=0)] = 1
        version: Integer = optional()

A docstring under a field describes it in the schema. Use the types here and in `groundwork.shapes`: plain `float`,
`int` and `bool` would take `true` or `"1"` for one another. A fault is answered with 400 `invalid`, and its `fields`.
"""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, get_origin

from django.core import exceptions, validators
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StrictBool,
    ValidationError,
    model_validator,
)
from rest_framework.exceptions import ValidationError as Invalid

from groundwork import limits
from groundwork.shapes import Shape, Text, adapter, cause_of
from groundwork.wording import suggestion


class Input(Shape):
    """The base of a request's body or query string."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    def sent(self) -> dict[str, Any]:
        """The fields that the request named. `dict(self)` has the defaults too."""
        return {name: value for name, value in self if name in self.model_fields_set}

    @model_validator(mode="before")
    @classmethod
    def _suggest_a_key(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                context = {"error": f"there is no such key.{suggestion(key, cls.model_fields)}"}
                raise ValidationError.from_exception_data(
                    cls.__name__, [{"type": "value_error", "loc": (key,), "input": data, "ctx": context}]
                )
        return data


def read(shape: Any, data: Any) -> Any:
    """JSON, a form or a query string as an instance of `shape`. The last two have only text, which is converted."""
    try:
        if isinstance(data, QueryDict):
            return adapter(shape).validate_python(_filled_fields(shape, data), strict=False)
        return adapter(shape).validate_python(data)
    except ValidationError as error:
        raise Invalid(
            {".".join(map(str, fault["loc"])): _sentence(cause_of(fault)) for fault in error.errors()}
        ) from None


def _filled_fields(shape: type[Input], form: QueryDict) -> dict[str, Any]:
    """The shape's own fields that are not empty. A form has others too, such as the page and the CSRF token."""
    return {
        name: values if get_origin(field.annotation) is list else values[-1]
        for name, field in shape.model_fields.items()
        if any(values := form.getlist(name))
    }


def _sentence(cause: str) -> str:
    return cause[0].upper() + cause[1:] + ("" if cause.endswith((".", "?")) else ".")


def optional() -> Any:
    """The default of a field that may be left out, and is then None. A null in its place is refused."""
    return Field(default_factory=lambda: None)


def as_is(shape: Any) -> PlainValidator:
    """`Annotated[Any, as_is(shape)]` passes JSON on for the core to check. The schema describes it as `shape`."""
    return PlainValidator(_not_null, json_schema_input_type=shape)


def _not_null(value: Any) -> Any:
    if value is None:
        raise ValueError("this cannot be null")
    return value


def _whole(number: Any) -> Any:
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _email(text: str) -> str:
    try:
        if text:
            validators.validate_email(text)
    except exceptions.ValidationError:
        raise ValueError("this should be an email address") from None
    return text


def _moment(text: Any) -> datetime:
    with suppress(TypeError, ValueError):
        if 2000 <= (moment := datetime.fromisoformat(text)).year < 9000:
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    raise ValueError("this should be a time such as 2026-03-02T16:04:00Z")


def _upload(file: Any) -> UploadedFile:
    if not isinstance(file, UploadedFile) or not file.size:
        raise ValueError("this should be a file that is not empty, sent as multipart/form-data")
    return file


Flag = StrictBool
Integer = Annotated[int, Field(strict=True, gt=-(2**63), lt=2**63), BeforeValidator(_whole)]
Exact = Annotated[Text, Field(min_length=1)]
"""Text in which every space counts, such as a node's name or a password. It cannot be empty."""
Trimmed = Annotated[Text, AfterValidator(str.strip)]
"""Text without the spaces around it. It may be empty."""
Filled = Annotated[Trimmed, Field(min_length=1)]
Title = Annotated[Filled, Field(max_length=limits.NAME_LENGTH)]
Comment = Annotated[Trimmed, Field(max_length=limits.COMMENT_LENGTH)]
Email = Annotated[Trimmed, Field(max_length=254), AfterValidator(_email)]
"""An address, or empty."""
Moment = Annotated[datetime, PlainValidator(_moment, json_schema_input_type=datetime)]
"""A time, which is in UTC unless it says otherwise."""
Upload = Annotated[UploadedFile, PlainValidator(_upload, json_schema_input_type=bytes)]
