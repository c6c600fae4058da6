"""The REST addresses of jobs."""

from django.urls import path

from jobs.api import jobs

urlpatterns = [
    path("jobs/", jobs.Jobs.as_view(), name="api-jobs"),
    path("jobs/<uuid:id>/", jobs.OneJob.as_view(), name="api-job"),
    path("jobs/<uuid:id>/cancel/", jobs.Cancellation.as_view(), name="api-job-cancel"),
]
