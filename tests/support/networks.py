"""Networks for tests: a tiny named one, seeded random ones, and the published ones."""

import os
from pathlib import Path

import numpy as np
import pytest

from networks.core.network import Network
from networks.core.node import Node

SHARED = Path(os.environ.get("BAYESKEEP_SHARED", Path(__file__).parents[3] / "shared"))


def shared(path):
    """A path among the reference files, which belong to others and are not part of the project."""
    if not SHARED.is_dir():
        pytest.skip(f"The reference files are absent: set BAYESKEEP_SHARED (now {SHARED}).")
    return SHARED / path


def node(name, outcomes, table, parents=(), **fields):
    """A node from space-separated outcomes and a nested table."""
    return Node(name, tuple(outcomes.split()), tuple(parents), np.array(table, dtype=float), **fields)


def garden():
    """season → rain → wet ← sprinkler, and wet → slippery."""
    return Network.of(
        "garden",
        [
            node("season", "dry wet", [0.6, 0.4]),
            node("rain", "none light heavy", [[0.8, 0.15, 0.05], [0.3, 0.4, 0.3]], ["season"]),
            node("sprinkler", "on off", [0.25, 0.75]),
            node(
                "wet",
                "yes no",
                [[[0.9, 0.1], [0.0, 1.0]], [[0.95, 0.05], [0.7, 0.3]], [[0.99, 0.01], [0.97, 0.03]]],
                ["rain", "sprinkler"],
            ),
            node("slippery", "yes no", [[0.35, 0.65], [0.02, 0.98]], ["wet"]),
        ],
    )


def random_network(seed, nodes=5, max_parents=3, max_outcomes=3, zeros=0.0):
    """Nodes n0, n1, ... with outcomes o0, o1, ...; about a share `zeros` of the entries is zero."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, max_outcomes + 1, nodes)
    made = []
    for i, size in enumerate(sizes):
        parents = rng.permutation(i)[: rng.integers(0, max_parents + 1)]
        table = rng.dirichlet(np.ones(size), tuple(sizes[parents]))
        table[(rng.random(table.shape) < zeros) & (table < table.max(axis=-1, keepdims=True))] = 0
        table /= table.sum(axis=-1, keepdims=True)
        made.append(Node(f"n{i}", tuple(f"o{k}" for k in range(size)), tuple(f"n{p}" for p in parents), table))
    return Network.of(f"random {seed}", [made[i] for i in rng.permutation(nodes)])


def wide(parents):
    """A node with 10 ** `parents` rows."""
    causes = [node(f"cause{i}", " ".join("abcdefghij"), np.full(10, 0.1)) for i in range(parents)]
    effect = node("effect", "yes no", np.full((*[10] * parents, 2), 0.5), [cause.name for cause in causes])
    return Network.of("wide", [*causes, effect])
