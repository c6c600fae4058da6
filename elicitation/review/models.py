"""What review stores: a proposal's consequences, the discussion, who is asked to review, and mail that waits."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.models import MailTopic
from elicitation.changes.models import ChangeRequest
from groundwork.columns import JSONText
from groundwork.limits import NAME_LENGTH
from jobs.models import Job
from networks.models import Membership, Version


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
    is_layout_only = models.BooleanField(default=False, help_text="It changes only positions and colours.")
    equivalent_digests = JSONText(
        default=list, help_text="Of the earlier proposals that differ from this one only in positions and colours."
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
    ASKED = "asked", "asked for a review by"
    EXCUSED = "excused", "no longer asks for a review by"
    REVISED = "revised", "gave or revised an answer, so this is a draft again"
    REBASED = "rebased", "rebased this"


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
    place = JSONText(null=True, help_text="The keys of the node, arc or row that a comment is about.")
    place_words = models.TextField(blank=True, help_text="What that place was called then, for when it is gone.")
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="Who was asked, or excused."
    )
    expert = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="The name of the expert who acted.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.who} {self.get_act_display()}"

    @property
    def who(self) -> str:
        return str(self.actor or self.expert or "BayesKeep")


class AskedReviewer(models.Model):
    """A member who is asked by name to review a request. It ends with their membership."""

    change = models.ForeignKey(ChangeRequest, models.CASCADE, related_name="asked_reviewers")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["change", "member"], name="one_asking_of_a_reviewer")]

    def __str__(self) -> str:
        return f"{self.member.user} for {self.change}"


class Notification(models.Model):
    """A mail about a request that has yet to be sent. It is deleted once it has gone, or is given up."""

    change = models.ForeignKey(ChangeRequest, models.CASCADE, related_name="+")
    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    topic = models.CharField(max_length=30, choices=MailTopic)
    headline = models.TextField()
    comment = models.TextField(blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["due", "pk"]

    def __str__(self) -> str:
        return self.headline
