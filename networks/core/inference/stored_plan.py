"""Saves a network's contraction order as bytes, its inference plan, so that only one process has to search for it.

For each tree, a plan has a hash of the factors' shapes, followed by the two operands of each step. A network carries it
as `inference_plan`. It is used wherever the hash matches, and is otherwise ignored. Any pairing of the factors gives
the same answers, so a plan can affect only speed.
"""

from dataclasses import replace

from networks.core.inference.compiled import compiled
from networks.core.network import Network


def inference_plan_of(network: Network) -> bytes:
    """The trees of all the tables and of the trunk. It is empty for an influence diagram, and past the memory limit."""
    if network.is_influence_diagram or not (factors := compiled(network).whole()):
        return b""
    trunk = propagation.trunk if (propagation := compiled(network).propagation()) else None
    return factors.contraction.tree.plan + (trunk.tree.plan if trunk else b"")


def with_plan(network: Network) -> Network:
    """The network carrying its own plan."""
    plan = inference_plan_of(network)
    return network if plan == network.inference_plan else replace(network, inference_plan=plan)
