"""Optimistic locking: refuses an update that was made from an out-of-date copy of a row.

A model that people edit has `revision = PositiveIntegerField(default=1)`.

    def rename(user, network, name, revision=None):           # the service
        with transaction.atomic():
            advance(network, revision)
            ...

    def patch(self, body: NewName, revision: int | None):     # REST, where it comes from If-Match
        rename(self.user, self.network, body.name, revision)

A form carries the revision in a hidden field. A REST response that has a "revision" gets it as its ETag.
"""

from typing import Any

from django.db.models import F

from groundwork.errors import Stale


def advance(row: Any, expected: int | None) -> None:
    """Moves `row` to its next revision, and locks it for the rest of the transaction. `None` expects any revision."""
    rows = type(row).objects.filter(pk=row.pk)
    current = rows if expected is None else rows.filter(revision=expected)
    if not current.update(revision=F("revision") + 1):
        raise Stale(f"This {row._meta.verbose_name} has changed since you read it. Load it again, and then retry.")
    row.refresh_from_db(fields=["revision"])
