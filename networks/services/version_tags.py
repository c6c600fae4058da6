"""The tag of a stored version, and the stored version that a tag names."""

from collections.abc import Iterable
from uuid import UUID

from networks.core.formats.version_tag import VersionTag
from networks.models import Network, Version


def tag_of(version: Version, cases: Iterable[str] = ()) -> str:
    return str(VersionTag(str(version.pk), tuple(cases)))


def tagged_version(network: Network, tag: str) -> Version | None:
    """The version of this network that a file's tag names, if any."""
    try:
        return network.versions.filter(pk=UUID(VersionTag.read(tag).version), number__isnull=False).first()
    except ValueError:
        return None
