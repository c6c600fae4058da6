"""Plans are pure functions of a version, operations and confirmations, so each process keeps the latest few."""

import json
from collections.abc import Sequence
from hashlib import sha256
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from elicitation.core.plan import Plan, plan
from networks.models import Version
from networks.services.loading import load


def _key(base: Version, operations: Any, confirmations: Any = (), evidence: Any = ()) -> tuple[object, ...]:
    inputs = json.dumps([operations, confirmations, evidence], sort_keys=True)
    return base.pk, sha256(inputs.encode()).digest()


@cached(LRUCache(32), key=_key, lock=Lock())
def plan_on(
    base: Version, operations: Sequence[Any], confirmations: Sequence[Any] = (), evidence: Sequence[Any] = ()
) -> Plan:
    return plan(load(base), operations, confirmations, evidence)
