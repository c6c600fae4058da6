"""The table that lets a REST client repeat a POST safely, by recording the response to each Idempotency-Key."""

from django.db import models
from django.db.models.functions import Now


class Receipt(models.Model):
    """A POST that carried an Idempotency-Key. `response` is null until it has been answered."""

    digest = models.CharField(max_length=64, primary_key=True)
    fingerprint = models.CharField(max_length=64)
    response = models.BinaryField(null=True)
    renewed = models.DateTimeField(db_default=Now(), db_index=True, help_text="When it was last known to be running.")

    def __str__(self) -> str:
        return self.digest
