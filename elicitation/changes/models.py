"""The change request: a list of operations on one version of a network, with its status and its proposal."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from groundwork.limits import NAME_LENGTH
from networks.models import Network, Version


class Status(models.TextChoices):
    DRAFT = "draft", "Draft"
    IN_REVIEW = "in_review", "In review"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    MERGED = "merged", "Merged"
    REJECTED = "rejected", "Rejected"
    WITHDRAWN = "withdrawn", "Withdrawn"


OPEN = (Status.DRAFT, Status.IN_REVIEW, Status.CHANGES_REQUESTED)


class ChangeRequest(models.Model):
    network = models.ForeignKey(Network, models.CASCADE, related_name="changes")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=NAME_LENGTH)
    reason = models.TextField(blank=True, help_text="Why the network must change. Experts and reviewers read this.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    base = models.ForeignKey(Version, models.CASCADE, related_name="+")
    operations = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=1, help_text="Counts edits of the wording, operations and base.")
    inputs = models.PositiveIntegerField(default=1, help_text="Counts changes to whatever the proposal is made from.")
    proposal = models.OneToOneField(
        Version, models.SET_NULL, null=True, related_name="change", help_text="Emptied whenever an input changes."
    )
    restores = models.PositiveIntegerField(
        null=True, help_text="For a revert or a restore, the number of the version whose content it brings back."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now_add=True)
    closed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["network", "number"], name="one_request_for_a_number")]

    def __str__(self) -> str:
        return f"#{self.number} {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("changes:detail", args=[self.network_id, self.number])

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def is_behind(self) -> bool:
        """Whether another change has been merged since the base, so that this one must be rebased."""
        return self.is_open and self.base_id != self.network.head_id
