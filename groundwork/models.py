from django.db import models


class Receipt(models.Model):
    """A POST that carried an Idempotency-Key. `response` is null until it has been answered."""

    digest = models.CharField(max_length=64, primary_key=True)
    fingerprint = models.CharField(max_length=64)
    response = models.BinaryField(null=True)
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.digest
