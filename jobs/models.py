"""The model that records a job: its arguments, status, progress and result."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from groundwork.columns import JSONText


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)


class Job(models.Model):
    """The one record of a piece of work. A message in Redis is only a hint to look here."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=200)
    arguments = JSONText(default=dict)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="jobs")
    network = models.UUIDField(null=True, db_index=True)
    key = models.CharField(max_length=200, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    attempt = models.PositiveSmallIntegerField(default=0)
    # How many of those attempts were ended by an orderly shutdown. They are not held against the job.
    restarts = models.PositiveSmallIntegerField(default=0)
    # When the sweep steps in: a running job's lease ends, or a queued one is announced again.
    due = models.DateTimeField(default=timezone.now)
    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    # What the job is doing. Once it has succeeded, what its result is called.
    message = models.TextField(blank=True)
    fraction = models.FloatField(null=True)
    detail = JSONText(default=dict)

    result = JSONText(null=True)
    link = models.CharField(max_length=500, blank=True)
    error = JSONText(null=True)

    class Meta:
        ordering = ["-created"]
        indexes = [models.Index(fields=["status", "due"]), models.Index(fields=["kind", "key"])]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "key"],
                condition=models.Q(status=Status.QUEUED, attempt=0) & ~models.Q(key=""),
                name="one_waiting_job_for_each_key",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def result_label(self) -> str:
        return self.message or "See the result"
