"""The model for a constraint that an engineer has entered and not yet proposed."""

from django.conf import settings
from django.db import models

from networks.models import Constraint


class EnteredConstraint(models.Model):
    """A constraint that an engineer is still working on. Only they see it, until it goes into a change request."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    constraint = models.OneToOneField(Constraint, models.CASCADE, related_name="entered")
    last_json = models.JSONField(default=dict, help_text="The constraint by names, as it last fitted the network.")

    def __str__(self) -> str:
        return str(self.constraint)
