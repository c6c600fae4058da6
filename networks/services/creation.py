"""Starting a network, with its creator as the owner."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from accounts import audit
from accounts.models import User
from networks.core.layout import laid_out
from networks.core.network import Network as NetworkValue
from networks.models import Membership, Network, Role
from networks.services.storage import advance, store


def create_network(user: User, value: NetworkValue, message: str, import_report: Sequence[Any] = ()) -> Network:
    value = laid_out(value)
    with transaction.atomic():
        network = Network.objects.create(name=value.name, description=value.description)
        Membership.objects.create(network=network, user=user, role=Role.OWNER)
        version = store(network, value, None, user, message)
        version.import_report = list(import_report)
        version.save(update_fields=["import_report"])
        advance(version)
        audit.record(user, "network created", message, network=network.pk)
    return network
