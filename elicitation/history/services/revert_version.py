"""Reverting or restoring a version. Each opens a change request, which is reviewed and merged like any other."""

from accounts.models import User
from elicitation.changes.models import ChangeRequest
from elicitation.core.versions.operations_between import operations_between
from elicitation.drafting.services.rebase_change import open_from
from groundwork.errors import Error
from networks.models import Role, Version
from networks.services.access import require, version_of
from networks.services.load_version import load


def revert(user: User, version: Version) -> ChangeRequest:
    """Open a request that undoes what `version` changed, and keeps what later versions did."""
    require(user, version.network_id, Role.ENGINEER)
    if not version.number or version.number == 1:
        raise Error("The first version changed nothing, so it cannot be reverted. It can be restored.")
    earlier = version_of(version.network, version.number - 1)
    return _open(
        user,
        version,
        earlier,
        f"Revert version {version.number}: {version.message}",
        f"Undoes version {version.number}.",
    )


def restore(user: User, version: Version) -> ChangeRequest:
    """Open a request that undoes everything since `version`."""
    require(user, version.network_id, Role.ENGINEER)
    reason = f"Undoes every change since version {version.number}."
    return _open(user, version.network.latest, version, f"Restore version {version.number}", reason)


def _open(user: User, base: Version, wanted: Version, title: str, reason: str) -> ChangeRequest:
    operations = operations_between(load(base), load(wanted))
    if not operations:
        raise Error(f"Version {base.number} is already the same as version {wanted.number}.")
    return open_from(user, base, title, operations, reason, restores=wanted.number)
