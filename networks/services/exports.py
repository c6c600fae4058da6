"""A version as a file. The file records the version, so that it can come back with only its real differences."""

from uuid import UUID

from networks.core.formats import write_bytes
from networks.models import Network, Version
from networks.services.loading import load


def export(version: Version, format: str, *, unfolded: bool = False) -> bytes:
    """`format` is a format's name, with `.gz` after it for a gzipped file."""
    return write_bytes(load(version), format, record_of(version), unfolded=unfolded)


def record_of(version: Version) -> str:
    return str(version.pk)


def recorded_version(network: Network, record: str) -> Version | None:
    """The version of this network that a file's record names, if any."""
    try:
        return network.versions.filter(pk=UUID(record), number__isnull=False).first()
    except ValueError:
        return None
