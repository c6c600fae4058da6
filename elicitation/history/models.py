"""The record of an edited export that was brought back as a change request."""

from django.db import models

from elicitation.changes.models import ChangeRequest
from networks.models import Version


class ReturnedFile(models.Model):
    """What a file held when it opened a change request, so that only its further edits count the next time."""

    change = models.OneToOneField(ChangeRequest, models.CASCADE, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+", help_text="The one that was exported.")
    operations = models.JSONField(help_text="All of the file's edits to that version.")

    def __str__(self) -> str:
        return str(self.change)
