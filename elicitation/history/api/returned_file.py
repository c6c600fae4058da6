"""The endpoint for bringing an edited file back."""

from typing import Annotated

from pydantic import Field
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from elicitation.drafting.api.shapes import ChangeDetails
from elicitation.history.api.versions import HistoryView
from elicitation.history.services.return_file import return_file
from groundwork.api import Created, Integer, Reply, Sent, optional
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.shapes import NetworkUpload


class ReturnedFile(NetworkUpload):
    version: Annotated[Integer, Field(ge=1, le=2**31 - 1)] = optional()
    """Where the file has lost its record."""


class Returned(Reply):
    change: ChangeDetails | None
    """Null if the file has no new edits."""


class Returning(HistoryView):
    parser_classes = [MultiPartParser]

    def post(
        self, body: ReturnedFile, wait: bool
    ) -> Created[Returned] | Annotated[Response, Sent(200, Returned)] | Accepted:
        """Opens a change request with the edits that were made to an export."""
        file = body.file
        found = return_file(self.user, self.network, file.read(), str(file.name), body.version, body.encoding, wait)
        if isinstance(found, Job):
            return accepted(found)
        return Returned(change=ChangeDetails.of(found)) if found else Response({"change": None})
