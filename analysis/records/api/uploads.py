"""The endpoints that take a file of records, and show and correct how it is matched. They are for engineers.

The answer to a POST may be kept for its `Idempotency-Key`, so none holds the text of a cell.
"""

from typing import Annotated
from uuid import UUID

from django.urls import reverse
from pydantic import Field
from rest_framework.parsers import MultiPartParser

from analysis.core.records.matching import Corrections, Matching, Misfit
from analysis.core.records.preview import ColumnPreview, preview
from analysis.records.models import RecordUpload
from analysis.records.services import uploads
from groundwork.api import Created, From, Input, Page, Reply, Time, Trimmed, Upload
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.base import NetworkView
from networks.models import Role
from networks.services.access import has_role

MISFITS_LISTED = 1_000


class RecordsFile(Input):
    file: Upload
    """CSV, XLSX or a Netica case file, gzipped or not."""
    encoding: Annotated[Trimmed, Field(max_length=40)] = ""
    """Such as `gbk`, for a file that is neither Unicode nor Windows-1252."""


class UploadSummary(Reply):
    id: UUID
    name: str
    rows: int
    version: Annotated[int, From("version.number")]
    """The version in whose names it is matched."""
    created_at: Time


class UploadPreview(UploadSummary):
    corrections: Corrections
    columns: list[ColumnPreview]
    misfits: list[Misfit]
    """The first thousand. It can be attached once there are none."""


def _preview(upload: RecordUpload, matching: Matching) -> UploadPreview:
    columns, misfits = [preview(matching, found) for found in matching.columns], matching.misfits[:MISFITS_LISTED]
    return UploadPreview.of(upload, corrections=matching.corrections, columns=columns, misfits=misfits)


class RecordsView(NetworkView):
    tag = "records"

    @property
    def is_engineer(self) -> bool:
        return has_role(self.user, self.network.pk, Role.ENGINEER)


class Uploads(RecordsView):
    roles = {"GET": Role.ENGINEER}
    parser_classes = [MultiPartParser]

    def get(self) -> Page[UploadSummary]:
        """The uploads that are waiting to be attached. Each is deleted after a day."""
        return self.page(uploads.uploads_of(self.user, self.network), UploadSummary.of)

    def post(self, body: RecordsFile, wait: bool) -> Created[UploadSummary] | Accepted:
        """Reads a file of records. A job's result has the id as `upload`."""
        file = body.file
        found = uploads.upload_records(self.user, self.network, file.read(), file.name or "", body.encoding, wait)
        if isinstance(found, Job):
            return accepted(found)
        self.headers["Location"] = reverse("api-record-upload", args=[self.network.pk, found.pk])
        return UploadSummary.of(found)


class OneUpload(RecordsView):
    roles = {"GET": Role.ENGINEER}

    def find(self) -> None:
        super().find()
        self.upload = uploads.upload_in(self.user, self.network, self.kwargs["id"])

    def get(self) -> UploadPreview:
        """How each column and value is matched, and by cell what does not fit."""
        return _preview(self.upload, uploads.matching_of(self.upload))

    def put(self, body: Corrections) -> UploadPreview:
        """Replaces the corrections to the matching."""
        return _preview(self.upload, uploads.correct(self.user, self.upload, body))

    def delete(self) -> None:
        """Deletes the upload."""
        uploads.discard(self.user, self.upload)
