"""A model field for JSON that keeps the order of keys, on SQLite and PostgreSQL alike."""

import json
from typing import TYPE_CHECKING, Any

from django.db import models
from pydantic_core import to_json

# Type checkers must be told that the column holds more than text, but Django's class takes no parameters.
if TYPE_CHECKING:
    _TextField = models.TextField[Any, Any]
else:
    _TextField = models.TextField


class JSONText(_TextField):
    """JSON in a text column.

    Django's JSONField is `jsonb` on PostgreSQL, which sorts keys and refuses infinities. Outcomes have an order.
    """

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else json.loads(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else to_json(value, fallback=lambda array: array.tolist()).decode()

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)
