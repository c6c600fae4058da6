"""Opens a change request that is ready to answer whenever somebody creates the example network."""

from typing import Any

from django.dispatch import receiver

from accounts.models import User
from elicitation.changes.services.open_change import open_change
from networks.core import example
from networks.models import Network
from networks.signals import example_created


@receiver(example_created)
def open_example_change(user: User, network: Network, **_: Any) -> None:
    open_change(user, network, example.CHANGE_TITLE, example.CHANGE, example.CHANGE_REASON)
