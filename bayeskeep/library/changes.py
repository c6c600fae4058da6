"""Changing a network."""

from collections.abc import Sequence

import elicitation.core.plan
from bayeskeep.library.values import AnyNetwork, Json, as_network
from elicitation.core.plan import Plan
from networks.core.inference import Evidence


def plan(
    network: AnyNetwork,
    operations: Sequence[Json],
    confirmations: Sequence[Json] = (),
    evidence: Sequence[Evidence] = (),
) -> Plan:
    """What is left to assess after the operations, given the special cases and shortcuts that are confirmed."""
    return elicitation.core.plan.plan(as_network(network), operations, confirmations or (), evidence or ())
