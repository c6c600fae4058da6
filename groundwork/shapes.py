"""Checks JSON against pydantic models, which files, Python and REST share, and words each fault for the user."""

import re
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictStr, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from groundwork.errors import Error, TooLarge
from groundwork.names import UNPRINTABLE, name_fault
from groundwork.wording import counted


def _name(name: str) -> str:
    if fault := name_fault(name):
        raise ValueError(fault)
    return name


def _text(text: str) -> str:
    if UNPRINTABLE.search(text):
        raise ValueError("text cannot hold control characters")
    return text


Json = dict[str, Any]
Name = Annotated[StrictStr, AfterValidator(_name)]
Text = Annotated[StrictStr, AfterValidator(_text)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class Shape(BaseModel):
    """The base of every JSON object. A misspelt key is refused, since ignoring it would change the meaning silently."""

    model_config = ConfigDict(frozen=True, extra="forbid")


@cache
def adapter(shape: Any) -> TypeAdapter[Any]:
    """What validates and describes a shape. It is kept, since making one takes milliseconds."""
    return TypeAdapter(shape)


def parse(shape: Any, data: object, what: str) -> Any:
    """`data` as an instance of `shape`, or an error that begins with `what` and names the place."""
    try:
        return adapter(shape).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        parts = (part for part in first["loc"] if not _NAMES_A_TYPE.fullmatch(str(part)))
        place = "".join(f", item {part + 1}" if isinstance(part, int) else f', "{part}"' for part in parts)
        if first["type"] == "too_long" and first["ctx"]["field_type"] == "List":
            most = first["ctx"]["max_length"]
            raise TooLarge(f"{what}{place}: there are more items than the limit of {most:,}.") from None
        raise Error(f"{what}{place}: {cause_of(first)}.") from None


def cause_of(fault: ErrorDetails) -> str:
    """The fault in our own words. pydantic's speak of Python's types and of its own workings."""
    kind, context = fault["type"], fault.get("ctx", {})
    if kind in _SIZES:
        limit = context["min_length" if _SIZES[kind] == "least" else "max_length"]
        noun = "character" if isinstance(fault["input"], str) else "item"
        return f"this should have at {_SIZES[kind]} {counted(limit, noun)}"
    if kind in _CAUSES:
        # Limits on floats arrive as floats, and choices in Python's quotes.
        values = {key: f"{v:,g}" if isinstance(v, float) else str(v) for key, v in context.items()}
        cause = _CAUSES[kind].format(**values)
        return cause[0].lower() + cause[1:] if kind == "value_error" else cause.replace("'", '"')
    return f"this should be {_TYPES.get(kind.split('_')[0], 'of another form')}"


# Where a value may be of several types, pydantic adds the one that it tried to the place.
_NAMES_A_TYPE = re.compile(r"(constrained-)?(str|int|float|bool)|(list|tuple|dict|literal|union|function-\w+)?\[.*\]")

_SIZES = {"too_short": "least", "too_long": "most", "string_too_short": "least", "string_too_long": "most"}
_CAUSES = {
    "value_error": "{error}",
    "string_pattern_mismatch": "this text is not of the form that is expected",
    "missing": "this is required",
    "extra_forbidden": "there is no such key",
    "invalid_key": "a key should be text",
    "literal_error": "this should be {expected}",
    "enum": "this should be {expected}",
    "union_tag_invalid": "{discriminator} should be one of {expected_tags}",
    "union_tag_not_found": "{discriminator} is required",
    "finite_number": "this should be a finite number",
    "greater_than": "this should be greater than {gt}",
    "greater_than_equal": "this should be at least {ge}",
    "less_than": "this should be less than {lt}",
    "less_than_equal": "this should be at most {le}",
}
_TYPES = {
    **dict.fromkeys(("model", "dict", "mapping", "dataclass"), "an object with keys"),
    **dict.fromkeys(("list", "tuple", "set", "frozen", "iterable"), "a list"),
    "string": "text",
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "datetime": "a time such as 2026-03-02T16:04:00Z",
}
