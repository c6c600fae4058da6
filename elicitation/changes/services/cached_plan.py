"""Caches the plan (what must be asked) for a list of operations on a stored version."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from elicitation.core.plan import Plan, plan
from groundwork.cache import cached
from networks.core.inference.memory import memory_for
from networks.models import Version
from networks.services.load_version import load

COPIES = 3
"""Making a plan may hold about this many copies of the tables, so on a large network it is heavy work."""


def _key(base: Version, operations: Any, confirmations: Any = (), evidence: Any = ()) -> tuple[object, ...]:
    inputs = json.dumps([operations, confirmations, evidence], sort_keys=True)
    return base.pk, sha256(inputs.encode()).digest()


@cached(key=_key)
def plan_on(
    base: Version, operations: Sequence[Any], confirmations: Sequence[Any] = (), evidence: Sequence[Any] = ()
) -> Plan:
    network = load(base)
    with memory_for(COPIES * sum(node.table.size for node in network)):
        return plan(network, operations, confirmations, evidence)
