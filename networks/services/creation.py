"""Creates a network from a file's contents, from nothing or from the example, with its creator as the owner."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from accounts.models import User
from accounts.services import audit
from groundwork.limits import NAME_LENGTH
from networks.core import example
from networks.core.drawing.positions import laid_out
from networks.core.inference.stored_plan import with_plan
from networks.core.network import Network as NetworkValue
from networks.models import Membership, Network, Role
from networks.services.network_details import check_details
from networks.services.store_version import advance, store
from networks.signals import example_created


def create_network(
    user: User, value: NetworkValue, message: str, import_report: Sequence[Any] = (), **details: str
) -> Network:
    """Store `value` as version 1 of a new network.

    `details` may set the subject, and a name and description other than the value's.
    """
    check_details(details)
    value = laid_out_and_planned(value)
    # A file may call its network anything, and a name is one short line.
    name = " ".join(value.name.split())[:NAME_LENGTH] or "Untitled"
    with transaction.atomic():
        network = Network.objects.create(**{"name": name, "description": value.description, **details})
        Membership.objects.create(network=network, user=user, role=Role.OWNER)
        version = store(network, value, None, user, message[:NAME_LENGTH])
        version.import_report = list(import_report)
        version.save(update_fields=["import_report"])
        advance(version)
        audit.record(user, "created the network", message, network=network.pk)
    return network


def laid_out_and_planned(value: NetworkValue) -> NetworkValue:
    """Give the nodes positions and the network an inference plan.

    This is the slow part of storing a network, so do it before opening a transaction.
    """
    return with_plan(laid_out(value))


def create_empty(user: User, **details: str) -> Network:
    return create_network(user, NetworkValue("", {}), "Started from nothing", (), **details)


@transaction.atomic
def create_example(user: User) -> Network:
    network = create_network(user, example.example(), "Started from the example", subject=example.SUBJECT)
    example_created.send(Network, user=user, network=network)
    return network
