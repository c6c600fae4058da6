"""A network's plan as bytes, so that one process can anneal a tree and the others need not.

A plan is a hash of the factors' shapes, and the two operands of each step. It serves wherever the hash
matches, and is otherwise ignored. Any pairing of the factors gives the same answers, so a plan can affect only speed.
"""

import numpy as np

from networks.core.inference.pairing import remember
from networks.core.inference.parts import whole_factors
from networks.core.network import Network

FINGERPRINT_BYTES, NUMBER = 32, "<u4"


def plan_of(network: Network) -> bytes:
    """For a query of all the nodes. It is empty for an influence diagram, and past the memory limit."""
    if network.is_influence_diagram or not (factors := whole_factors(network)):
        return b""
    tree = factors.contraction.tree
    return tree.fingerprint + np.array(list(tree.operands.values()), NUMBER).tobytes()


def adopt(plan: bytes) -> None:
    """Lets this process use the plan."""
    if plan:
        numbers = np.frombuffer(plan[FINGERPRINT_BYTES:], NUMBER).tolist()
        remember(plan[:FINGERPRINT_BYTES], list(zip(numbers[::2], numbers[1::2], strict=True)))
