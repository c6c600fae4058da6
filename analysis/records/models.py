"""The models that store records: an upload while it is previewed, and then the set that is attached.

Records may describe patients. The file itself is not kept, and a set holds only the columns that were matched.
"""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from groundwork.columns import JSONText
from groundwork.limits import NAME_LENGTH
from networks.models import Network, Version


class RecordUpload(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    network = models.ForeignKey(Network, models.CASCADE, related_name="record_uploads")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+", help_text="The one that it is matched to.")
    name = models.CharField(max_length=NAME_LENGTH)
    rows = models.PositiveIntegerField()
    data = models.BinaryField(help_text="As `Table.to_bytes` writes it.")
    corrections = JSONText(default=dict)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("records:preview", args=[self.network_id, self.pk])


class RecordSet(models.Model):
    """Its records never change, so whatever is computed from it and a version cannot go stale."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    network = models.ForeignKey(Network, models.CASCADE, related_name="record_sets")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+", help_text="The one that it was matched to.")
    name = models.CharField(max_length=NAME_LENGTH)
    count = models.PositiveIntegerField(help_text="The number of records that say something.")
    nodes = models.JSONField(help_text="The keys of the nodes that have a column.")
    targets = models.JSONField(default=list, help_text="The keys of those to predict, if not the network's own.")
    chosen_by = models.TextField(blank=True, default="", help_text="The key of the node whose outcome chose them.")
    data = models.BinaryField(help_text="As `Records.to_bytes` writes it.")
    digest = models.CharField(max_length=64, help_text="A hash of the content, whatever its order and format were.")
    revision = models.PositiveIntegerField(default=1, help_text="Counts edits of the name and the targets.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]
        verbose_name = "set of records"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("records:set", args=[self.network_id, self.pk])

    @property
    def cells(self) -> int:
        return self.count * len(self.nodes)


class KeptOverlap(models.Model):
    """Which of a set's records were also in a set that has been deleted. It holds none of that set's values."""

    record_set = models.ForeignKey(RecordSet, models.CASCADE, related_name="kept_overlaps")
    digest = models.CharField(max_length=64, help_text="That of the deleted set.")
    data = models.BinaryField(help_text="An `Overlap`, packed.")

    def __str__(self) -> str:
        return self.digest


class Disclosure(models.Model):
    """Which of a set's totals viewers and reports get, as decided when one first asked. It outlives the set.

    Totals that were seen can be taken from later ones, even once their set is deleted. It holds no record's values.
    """

    network = models.ForeignKey(Network, models.CASCADE, related_name="disclosures")
    record_set = models.OneToOneField(RecordSet, models.SET_NULL, null=True, related_name="+")
    digest = models.CharField(max_length=64, help_text="That of the set.")
    sizes = models.JSONField(help_text="The set's `Sizes`.")
    withheld = models.JSONField(
        help_text="The keys of the targets without totals, and `WHOLE` if there are none at all."
    )

    def __str__(self) -> str:
        return self.digest
