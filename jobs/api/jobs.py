"""The endpoints that list, read and cancel jobs, and the reply of any endpoint that starts one."""

from typing import Annotated, Any
from uuid import UUID

from django.urls import reverse
from rest_framework.response import Response

from groundwork.api import Page, Reply, Sent, Time
from groundwork.api.endpoint import Endpoint
from groundwork.api.errors import ErrorDetails
from groundwork.shapes import Json
from jobs import services
from jobs.models import Job, Status


class JobSummary(Reply):
    id: UUID
    kind: str
    title: str
    network: UUID | None
    status: Status
    created: Time
    started: Time | None
    finished: Time | None
    link: str


class JobDetails(JobSummary):
    attempt: int
    message: str
    fraction: float | None
    detail: Json
    """Figures that go with the latest `message`."""
    result: Any
    """Null until the job succeeds. Its shape depends on `kind`."""
    error: ErrorDetails | None
    """Null unless the job failed."""


Accepted = Annotated[Response, Sent(202, JobDetails)]


def accepted(job: Job) -> Accepted:
    """The reply of an endpoint that has started a job."""
    details = JobDetails.of(job).model_dump(mode="json")
    return Response(details, 202, headers={"Location": reverse("api-job", args=[job.pk])})


class Jobs(Endpoint):
    def get(self) -> Page[JobSummary]:
        """The jobs that you started, newest first."""
        return self.page(services.started_by(self.user), JobSummary.of)


class OneJob(Endpoint):
    def get(self, id: UUID) -> JobDetails:
        """A job's progress, and in the end its result or error. Poll while `status` is `queued` or `running`."""
        return JobDetails.of(services.find(self.user, id))


class Cancellation(Endpoint):
    def post(self, id: UUID) -> JobDetails:
        """Stops a job. Nothing that it computed is kept."""
        services.cancel(self.user, job := services.find(self.user, id))
        return JobDetails.of(job)
