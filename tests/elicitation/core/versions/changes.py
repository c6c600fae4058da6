"""Doing operations without an expert: every question gets seeded numbers."""

import numpy as np

from elicitation.core.plan import plan
from tests.elicitation.core.support import op


def changed(network, *operations, seed=0):
    rng = np.random.default_rng(seed)
    made = plan(network, list(operations))
    return made.apply({q.id: rng.dirichlet(np.ones(len(q.outcomes) + 1))[:-1].tolist() for q in made.questions})


def content(network):
    """Everything but the order of the nodes and the versions in the stamps."""
    fields = ("name", "outcomes", "outcome_keys", "parents", "title", "outcome_titles", "description", "table_digest")
    return {node.key: [node.details, *(getattr(node, field) for field in fields)] for node in network}


def set_row(node, numbers, **given):
    return op("set_rows", node=node, rows=[{"given": given, "numbers": numbers}])
