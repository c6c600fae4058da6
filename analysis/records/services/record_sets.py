"""Attaches a set of records to a network, edits its name and targets, and deletes it."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import User
from accounts.services import audit
from analysis.core.records import case_control
from analysis.core.records.matching import Matching
from analysis.core.records.records import Observed
from analysis.records.models import KeptOverlap, RecordSet, RecordUpload
from analysis.records.services.observations import observed_on
from analysis.records.services.overlaps import overlaps_to_keep
from analysis.records.services.uploads import matching_of
from groundwork import limits, revisions
from groundwork.errors import Error, Stale, TooLarge
from groundwork.shapes import Name, parse
from groundwork.wording import counted
from networks.core.network import Network as NetworkValue
from networks.core.node import Kind, Node
from networks.core.targets import checked_targets
from networks.models import Network, Role
from networks.services.access import require
from networks.services.load_version import load
from networks.services.locking import lock


def sets_of(network: Network) -> QuerySet[RecordSet]:
    """The network's sets without their records. Any member may know their names and sizes."""
    return network.record_sets.defer("data").select_related("version", "author")


def set_in(network: Network, set_id: UUID) -> RecordSet:
    return get_object_or_404(sets_of(network), pk=set_id)


def possible_targets(node_keys: Sequence[str], value: NetworkValue) -> list[Node]:
    """The chance nodes of a version that have a column."""
    nodes = map(value.source.by_key.get, node_keys)
    return [node for node in nodes if node and node.kind is Kind.CHANCE]


def choosing_node_of(found: RecordSet, value: NetworkValue) -> Node | None:
    """The node by whose outcome a set was chosen, as a version has it, or else as it was when the set was attached."""
    if not found.chosen_by:
        return None
    return value.by_key.get(found.chosen_by) or load(found.version).by_key[found.chosen_by]


def targets_for(network: Network, node_keys: Sequence[str], chosen: Sequence[str], value: NetworkValue) -> list[Node]:
    """What to predict: the `chosen` keys, or the network's targets, or else the node with the most children."""
    possible = {node.key: node for node in possible_targets(node_keys, value)}
    for keys in (chosen, network.targets):
        if found := [possible[key] for key in keys if key in possible]:
            return found
    return sorted(possible.values(), key=lambda node: -len(value.source.children[node.name]))[:1]


def attach(
    user: User,
    upload: RecordUpload,
    name: str = "",
    targets: Sequence[str] = (),
    matching: Matching | None = None,
    chosen_by: str = "",
) -> RecordSet:
    """Makes a set of an upload in which everything fits, and erases the upload. `matching` saves matching it again.

    `chosen_by` names the node by whose outcome the records were chosen, unless they are one sample.
    """
    require(user, upload.network_id, Role.ENGINEER)
    value, records = load(upload.version), (matching or matching_of(upload)).records()
    records = case_control.chosen_by(records, value, chosen_by) if chosen_by else records
    observed = records.on(value)
    if not (count := int(observed.counts.sum())):
        raise Error("No record says anything: every value that was matched to a node is missing.")
    nodes = [values.key for values in records.nodes]
    fields = _described(name or upload.name, targets, nodes, value)
    fields |= {"count": count, "nodes": nodes, "data": records.to_bytes(), "chosen_by": records.chosen_by}
    fields["digest"] = _digest_of_repeated(upload, observed) or records.digest
    with transaction.atomic():
        lock(upload.network_id)
        if RecordSet.objects.filter(network=upload.network_id).count() >= limits.RECORD_SETS:
            raise TooLarge(f"The network has {limits.RECORD_SETS} sets of records, which is the limit. Delete one.")
        if not RecordUpload.objects.filter(pk=upload.pk).defer("data").delete()[0]:
            raise Stale("These records have been attached or discarded meanwhile.")
        made = RecordSet.objects.create(network_id=upload.network_id, version=upload.version, author=user, **fields)
        audit.record(user, f"attached {counted(count, 'record')}", made.name, network=upload.network_id)
    return made


def _digest_of_repeated(upload: RecordUpload, observed: Observed) -> str:
    """The digest of an attached set that holds the same cases, if any. Sharing it keeps them from counting twice."""
    for earlier in sets_of(upload.network).filter(count__lte=len(observed.rows)):
        with suppress(Error):  # It has been deleted meanwhile.
            if observed.repeats(observed_on(earlier, upload.version), load(upload.version)):
                return earlier.digest
    return ""


@transaction.atomic
def edit_set(
    user: User,
    found: RecordSet,
    name: str | None = None,
    targets: Sequence[str] | None = None,
    revision: int | None = None,
) -> None:
    """Sets the name, or the targets by their names in the latest version. With no targets, the network's own apply."""
    require(user, found.network_id, Role.ENGINEER)
    fields = _described(found.name if name is None else name, targets or (), found.nodes, load(found.network.latest))
    revisions.advance(found, revision)
    edited = [field for field, given in (("name", name), ("targets", targets)) if given is not None]
    vars(found).update({field: fields[field] for field in edited})
    found.save(update_fields=edited)
    audit.record(user, "edited a set of records", found.name, network=found.network_id)


def delete_set(user: User, found: RecordSet, revision: int | None = None) -> None:
    """Deletes the records for good. `erasure` takes care of all that came from them."""
    require(user, found.network_id, Role.ENGINEER)
    overlaps = overlaps_to_keep(found)
    with transaction.atomic():
        lock(found.network_id)
        revisions.advance(found, revision)
        audit.record(user, f"deleted {counted(found.count, 'record')}", found.name, network=found.network_id)
        remaining = set(found.network.record_sets.values_list("pk", flat=True))
        KeptOverlap.objects.bulk_create(each for each in overlaps if each.record_set_id in remaining)
        found.delete()


def _described(name: str, targets: Sequence[str], nodes: Sequence[str], value: NetworkValue) -> dict[str, object]:
    for target in checked_targets(value, list(targets)):
        if value[target].key not in nodes:
            raise Error(f'The records have no column for "{target}", so its predictions cannot be checked.')
    return {"name": parse(Name, name, "The name"), "targets": [value[target].key for target in targets]}
