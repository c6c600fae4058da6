"""Networks that are small to store and heavy to query."""

from itertools import product

import numpy as np

from networks.core.network import Network
from networks.core.node import Node


def grid(side):
    """Binary nodes on a square, each a child of the one above it and the one to its left."""
    rng, nodes = np.random.default_rng(0), []
    for i, j in product(range(side), repeat=2):
        parents = (f"n{i - 1}_{j}",) * (i > 0) + (f"n{i}_{j - 1}",) * (j > 0)
        nodes.append(Node(f"n{i}_{j}", ("a", "b"), parents, rng.dirichlet([1, 1], (2,) * len(parents))))
    return Network.of("grid", nodes)
