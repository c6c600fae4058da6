"""What review stores: the consequences of a request's proposal, and the events of its discussion."""

from django.conf import settings
from django.db import models

from elicitation.changes.models import ChangeRequest
from groundwork.columns import JSONText
from groundwork.limits import NAME_LENGTH
from jobs.models import Job
from networks.models import Version


class Review(models.Model):
    """The latest attempt to propose a change request, and what the latest that succeeded found.

    What it found counts only while `version` is the request's proposal.
    """

    change = models.OneToOneField(ChangeRequest, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    version = models.OneToOneField(Version, models.SET_NULL, null=True, related_name="+")
    findings = JSONText(null=True)
    report = JSONText(null=True, help_text="The fit's report, if there was a fit.")
    cases = JSONText(
        default=list, help_text="The saved cases' results. They follow the cases until the request closes."
    )

    def __str__(self) -> str:
        return f"Review of {self.change}"


class Act(models.TextChoices):
    """Each label completes "<person> ..."."""

    PROPOSED = "proposed", "sent this for review"
    COMMENTED = "commented", "commented"
    APPROVED = "approved", "approved"
    REQUESTED_CHANGES = "requested_changes", "requested changes"
    WAIVED = "waived", "waived the saved case"
    OVERRULED = "overruled", "rebased this, and overruled a newer version"
    REJECTED = "rejected", "rejected this"
    MERGED = "merged", "merged this"


class Event(models.Model):
    """One line of a change request's timeline. Approvals and waivers are nothing more than these."""

    change = models.ForeignKey(ChangeRequest, models.CASCADE, related_name="events")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    act = models.CharField(max_length=20, choices=Act)
    comment = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True, help_text="Of the proposed network that the actor saw.")
    acknowledged = models.BooleanField(default=False, help_text="Whether they accepted that the fit moves answers.")
    rows = JSONText(default=list, help_text="The rows that were sent back to the experts.")
    case = models.BigIntegerField(null=True, help_text="The waived case's id. The event outlives the case.")
    case_revision = models.PositiveIntegerField(null=True)
    case_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.actor or 'BayesKeep'} {self.get_act_display()}"
