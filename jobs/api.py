"""The REST endpoints that list, read and cancel jobs, and helpers for endpoints that start one."""

import re
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import path, reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from groundwork.api.fields import Shaped
from jobs import services
from jobs.models import Job

PREFER = OpenApiParameter(
    "Prefer",
    str,
    OpenApiParameter.HEADER,
    description="With `respond-async`, long work answers 202 with a job. A POST's outcome is then the job's `result`. "
    "Repeat a GET, with this header, once its job has succeeded.",
)


class JobError(BaseModel):
    code: str
    message: str
    detail: dict[str, Any]


class JobSummarySerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        read_only_fields = ["id", "kind", "title", "network", "status", "created", "started", "finished", "link"]
        fields = read_only_fields


class JobSerializer(JobSummarySerializer):
    detail = Shaped(dict[str, Any], read_only=True, help_text="Figures that go with the latest `message`.")
    result = Shaped(Any, read_only=True, help_text="Null until the job succeeds. Its shape depends on `kind`.")
    error = Shaped(JobError | None, read_only=True, help_text="Null unless the job failed.")

    class Meta:
        model = Job
        read_only_fields = [*JobSummarySerializer.Meta.fields, "attempt", "message", "fraction"]
        fields = [*read_only_fields, "detail", "result", "error"]


def accepted(job: Job) -> Response:
    """The answer of an endpoint that starts a job. Document it as `responses={202: JobSerializer}`."""
    return Response(JobSerializer(job).data, 202, headers={"Location": reverse("api-job", args=[job.pk])})


def prefers_job(request: Request) -> bool:
    """Whether the caller would rather poll than wait (RFC 7240). Document it as `parameters=[PREFER]`."""
    return bool(re.search(r"(?i)(^|,)\s*respond-async\s*($|[,;])", request.headers.get(PREFER.name, "")))


class Jobs(generics.ListAPIView):
    """The jobs that you started, newest first."""

    serializer_class = JobSummarySerializer
    queryset = Job.objects.none()

    def get_queryset(self) -> QuerySet[Job]:
        return services.started_by(signed_in_user(self.request))


class OneJob(views.APIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """A job's progress, and in the end its result or error. Poll while `status` is `queued` or `running`."""
        return Response(JobSerializer(services.find(signed_in_user(request), id)).data)


class Cancellation(views.APIView):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Stops a job. Nothing that it computed is kept."""
        job = services.find(signed_in_user(request), id)
        services.cancel(signed_in_user(request), job)
        return Response(JobSerializer(job).data)


urlpatterns = [
    path("jobs/", Jobs.as_view(), name="api-jobs"),
    path("jobs/<uuid:id>/", OneJob.as_view(), name="api-job"),
    path("jobs/<uuid:id>/cancel/", Cancellation.as_view(), name="api-job-cancel"),
]
