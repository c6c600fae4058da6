"""Saves a network's contraction order as bytes, its inference plan, so that only one process has to search for it.

A plan is a hash of the factors' shapes, followed by the two operands of each step. A network carries it as
`inference_plan`. It is used wherever the hash matches, and is otherwise ignored. Any pairing of the factors gives the
same answers, so a plan can affect only speed.
"""

from dataclasses import replace

from networks.core.inference.compiled import compiled
from networks.core.inference.pairing import packed
from networks.core.network import Network


def inference_plan_of(network: Network) -> bytes:
    """The plan for a query of all the nodes. It is empty for an influence diagram, and past the memory limit."""
    if network.is_influence_diagram or not (factors := compiled(network).whole()):
        return b""
    return packed(factors.contraction.tree.fingerprint, factors.contraction.tree.operands.values())


def with_plan(network: Network) -> Network:
    """The network carrying its own plan."""
    plan = inference_plan_of(network)
    return network if plan == network.inference_plan else replace(network, inference_plan=plan)
