"""Edits a network's name, description and subject, reads its audit trail, and deletes it."""

from collections.abc import Mapping
from itertools import chain

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import AuditEntry, Invitation, User
from accounts.services import audit
from groundwork import revisions
from groundwork.errors import Error
from groundwork.shapes import Name, Text, parse
from groundwork.wording import listed
from jobs.models import Job
from networks.core.spreadsheets import MEDIA_TYPES
from networks.models import Network, Role
from networks.services.access import require
from networks.services.downloads import File, spreadsheet


def check_details(details: Mapping[str, str]) -> None:
    """Refuses a name, description or subject that could not go into files and into experts' questions."""
    for field, text in details.items():
        parse(Text if field == "description" else Name, text, f"The {field}")


@transaction.atomic
def edit_details(user: User, network: Network, revision: int | None = None, **details: str) -> None:
    """Set any of `name`, `description` and `subject`, if the network is still at `revision`."""
    require(user, network.pk, Role.ENGINEER)
    check_details(details)
    revisions.advance(network, revision)
    network.refresh_from_db(fields=["name", "description", "subject"])
    if changed := {field: text for field, text in details.items() if text != getattr(network, field)}:
        renamed = f'"{network.name}" is now "{changed["name"]}"' if "name" in changed else ""
        audit.record(user, f"edited the network's {listed(changed)}", renamed, network=network.pk)
        vars(network).update(changed)
        network.save(update_fields=list(changed))
        Invitation.objects.filter(network=network.pk).update(network_name=network.name)


def trail(user: User, network: Network) -> QuerySet[AuditEntry]:
    require(user, network.pk, Role.ENGINEER)
    return audit.of_network(network.pk)


def trail_file(user: User, network: Network, format: str) -> File:
    entries = trail(user, network).iterator()
    if format not in MEDIA_TYPES:
        raise Error(f"The audit trail comes as {listed(MEDIA_TYPES, 'or')}.")
    rows = (
        [e.time.isoformat(timespec="seconds"), e.actor.username if e.actor else "", e.action, e.detail] for e in entries
    )
    data = spreadsheet("Audit trail", chain([["time", "user", "action", "detail"]], rows), format)
    return File(data, f"{network.name[:80]} audit trail.{format}", MEDIA_TYPES[format])


@transaction.atomic
def delete_network(user: User, network: Network, confirmation: str) -> None:
    """Deletes the network with all its versions, requests, answers and jobs. `confirmation` is its name, typed out."""
    require(user, network.pk, Role.OWNER)
    if confirmation.split() != network.name.split():
        raise Error(f'To delete the network, confirm with its name exactly: "{network.name}".')
    # First of all, this waits for a merge that is under way, whose rows the deletion would otherwise miss.
    revisions.advance(network, None)
    Job.objects.filter(network=network.pk).delete()
    Invitation.objects.filter(network=network.pk).delete()
    # Administrators read this log, and the name is its members' alone.
    audit.record(user, "deleted a network", str(network.pk))
    network.delete()
