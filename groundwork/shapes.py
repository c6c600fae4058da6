"""The JSON shapes that files, Python and REST share are declared once, as pydantic models."""

from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictStr, TypeAdapter, ValidationError

from groundwork.errors import Error, TooLarge
from groundwork.names import UNPRINTABLE, name_fault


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
    """A misspelt key is refused, since ignoring it would change the meaning silently."""

    model_config = ConfigDict(frozen=True, extra="forbid")


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def parse(shape: Any, data: object, what: str) -> Any:
    """`data` as an instance of `shape`, or an error that begins with `what` and names the place."""
    try:
        return _adapter(shape).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", item {part + 1}" if isinstance(part, int) else f', "{part}"' for part in first["loc"])
        if first["type"] == "too_long" and first["ctx"]["field_type"] == "List":
            most = first["ctx"]["max_length"]
            raise TooLarge(f"{what}{place}: there are more items than the limit of {most:,}.") from None
        cause = _CAUSES.get(first["type"]) or first["msg"].removeprefix("Value error, ")
        raise Error(f"{what}{place}: {cause[0].lower()}{cause[1:]}.") from None


_CAUSES = {
    "missing": "this is required",
    "extra_forbidden": "there is no such key",
    "model_type": "this should be an object with keys",
    "model_attributes_type": "this should be an object with keys",
    "tuple_type": "this should be a list",
    "list_type": "this should be a list",
}
