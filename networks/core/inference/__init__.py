"""Exact inference. `queries` is the way in, and `tree` and `contraction` are the engine."""

from networks.core.inference.contraction import Contraction
from networks.core.inference.diagrams import with_random_decisions
from networks.core.inference.fillers import accept_fillers, reachable_fillers, refuse_fillers
from networks.core.inference.findings import Evidence, Impossible
from networks.core.inference.queries import families, joint, marginals, probability, query
from networks.core.inference.separation import d_separated
from networks.core.inference.tree import Tree, tree_for

__all__ = [
    "Contraction",
    "Evidence",
    "Impossible",
    "Tree",
    "accept_fillers",
    "d_separated",
    "families",
    "joint",
    "marginals",
    "probability",
    "query",
    "reachable_fillers",
    "refuse_fillers",
    "tree_for",
    "with_random_decisions",
]
