"""The endpoints that attach, list, edit and delete sets of records. None of them gives a record."""

from typing import Annotated
from uuid import UUID

from django.urls import reverse

from analysis.records.api.uploads import RecordsView
from analysis.records.models import RecordSet
from analysis.records.services import record_sets, uploads
from groundwork.api import Created, Exact, From, Input, Page, Reply, Time, Title, optional
from networks.services.load_version import load


class SetDetails(Input):
    name: Title = optional()
    targets: list[Exact] = optional()
    """The nodes whose predictions every review checks. With none, those are the network's targets."""


class NewSet(SetDetails):
    upload: UUID
    """The `id` of an upload in which everything fits."""
    chosen_by: Exact | None
    """The node by whose outcome the records were chosen, as in a case-control study, or null if they are one sample."""


class SetSummary(Reply):
    id: UUID
    revision: int
    name: str
    records: Annotated[int, From("count")]
    version: Annotated[int, From("version.number")]
    """The version to which it was attached."""
    nodes: list[str]
    """Those of the latest version that have a column."""
    targets: list[str]
    """Those that apply, whether they are its own or the network's."""
    chosen_by: str | None
    """The node by whose outcome the records were chosen, or null if they are one sample."""
    created_at: Time


def _summary(found: RecordSet) -> SetSummary:
    value = load(found.network.latest)
    nodes = [value.by_key[key].name for key in found.nodes if key in value.source.by_key]
    targets = record_sets.targets_for(found.network, found.nodes, found.targets, value)
    choosing = record_sets.choosing_node_of(found, value)
    names = [node.name for node in targets]
    return SetSummary.of(found, nodes=nodes, targets=names, chosen_by=choosing.name if choosing else None)


class RecordSets(RecordsView):
    def get(self) -> Page[SetSummary]:
        """The network's sets of records."""
        return self.page(record_sets.sets_of(self.network), _summary)

    def post(self, body: NewSet) -> Created[SetSummary]:
        """Attaches an upload, and deletes its columns that have no node. Every review then scores the records."""
        upload = uploads.upload_in(self.user, self.network, body.upload)
        made = record_sets.attach(
            self.user, upload, body.name or "", body.targets or (), chosen_by=body.chosen_by or ""
        )
        self.headers["Location"] = reverse("api-record-set", args=[self.network.pk, made.pk])
        return _summary(made)


class SetView(RecordsView):
    def find(self) -> None:
        super().find()
        self.found = record_sets.set_in(self.network, self.kwargs["id"])


class OneSet(SetView):
    def get(self) -> SetSummary:
        """A set's name, size and targets."""
        return _summary(self.found)

    def patch(self, body: SetDetails, revision: int | None) -> SetSummary:
        """Changes a set's name or targets."""
        record_sets.edit_set(self.user, self.found, revision=revision, **body.sent())
        return _summary(self.found)

    def delete(self, revision: int | None) -> None:
        """Deletes the records for good, with all their scores."""
        record_sets.delete_set(self.user, self.found, revision)
