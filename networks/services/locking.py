"""A database lock on one network, held until the transaction ends.

It stops two transactions from acting on the same stale read: two merges, two requests taking one number, or two owners
each leaving the network to the other.
"""

from uuid import UUID

from django.db.models import F

from networks.models import Network


def lock(network_id: UUID) -> None:
    """Wait for the network's lock, and take it. This is a write that changes nothing, as SQLite has no FOR UPDATE."""
    Network.objects.filter(pk=network_id).update(revision=F("revision"))
