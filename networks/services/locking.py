"""Taking turns on a network."""

from uuid import UUID

from django.db.models import F

from networks.models import Network


def lock(network_id: UUID) -> None:
    """Until the transaction ends. It is a write that changes nothing, since SQLite has no SELECT FOR UPDATE."""
    Network.objects.filter(pk=network_id).update(revision=F("revision"))
