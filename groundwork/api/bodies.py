"""JSON in and out. Responses may hold numpy arrays and pydantic shapes; an infinity goes out as null."""

import re
from collections.abc import Mapping
from typing import IO, Any

from pydantic_core import from_json, to_json
from rest_framework import parsers, renderers
from rest_framework.exceptions import ParseError
from rest_framework.utils.encoders import JSONEncoder

from groundwork import limits
from groundwork.errors import TooLarge


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: object = None) -> Any:
        body = stream.read()
        if rb"\u0000" in body and rb"\u0000" in re.sub(rb"\\\\", b"", body):
            raise ParseError("A request cannot hold a NUL character.")
        try:
            # Unlike the standard parser, this one bounds nesting and refuses half a surrogate pair.
            return from_json(body, allow_inf_nan=False)
        except ValueError as error:
            if str(error).startswith("recursion limit"):
                raise TooLarge(f"The JSON is nested deeper than the limit of {limits.NESTING} levels.") from None
            raise ParseError(f"The body cannot be read as JSON: {error}.") from None


class JSONRenderer(renderers.JSONRenderer):
    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        if data is None:
            return b""
        if renderer_context and isinstance(data, dict) and isinstance(data.get("revision"), int):
            renderer_context["response"]["ETag"] = f'"{data["revision"]}"'
        return to_json(data, inf_nan_mode="null", fallback=JSONEncoder().default)
