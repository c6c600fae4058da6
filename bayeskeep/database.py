"""Migrates the database for the commands, and words its failures for whoever runs them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import OperationalError, connection

from groundwork.errors import Error

MIGRATION_LOCK = 0xBA7E5


@contextmanager
def reachable() -> Iterator[None]:
    """Words a failure of the database for whoever runs a command."""
    try:
        yield
    except OperationalError as error:
        raise Error(f"The database cannot be used: {str(error).splitlines()[0]}") from None


def migrate() -> None:
    # Django takes no lock of its own, and several web processes may start together. Closing gives the lock back.
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    connection.close()
