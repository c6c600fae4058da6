"""Editing a change request on its author's behalf. Pages and REST make every edit through this module."""

from typing import Any

from accounts.models import User
from elicitation.changes.editing import edit_change
from elicitation.changes.models import ChangeRequest


def revise_change(user: User, change: ChangeRequest, revision: int | None = None, **fields: Any) -> None:
    """Set any of `title`, `reason` and `operations`, if the request is still at `revision`."""
    edit_change(user, change, revision, **fields)
