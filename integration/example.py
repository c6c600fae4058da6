"""Enters the example constraints whenever somebody creates the example network, ready to check and fit."""

from typing import Any

from django.dispatch import receiver

from accounts.models import User
from integration.services.entered_constraints import enter
from networks.core import example
from networks.core.constraint_json import read_constraints
from networks.models import Network
from networks.services.load_version import load
from networks.signals import example_created


@receiver(example_created)
def enter_example_constraints(user: User, network: Network, **_: Any) -> None:
    enter(user, network, read_constraints(load(network.latest), example.CONSTRAINTS))
