"""The note in an exported file that names its version, so that the file can come back with only its real edits."""

from uuid import UUID

from networks.models import Network, Version


def record_of(version: Version) -> str:
    return str(version.pk)


def recorded_version(network: Network, record: str) -> Version | None:
    """The version of this network that a file's record names, if any."""
    try:
        return network.versions.filter(pk=UUID(record), number__isnull=False).first()
    except ValueError:
        return None
