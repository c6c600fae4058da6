"""Reading a stored version as a network value. Versions never change, so each process caches them."""

from collections import defaultdict
from dataclasses import replace
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from groundwork.limits import MIB
from networks import models
from networks.core.constraint import Constraint
from networks.core.inference.posterior import KEPT_ENTRIES
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.noisy_max import NoisyMax
from networks.core.origins import numbered
from networks.services.storage import ENTRY, STAMP, node_rows

CACHE_BYTES = 256 * MIB

_NODE_FIELDS = (
    *("pk", "fitted", "key", "name", "title", "description", "kind", "position", "parents", "weights", "observed"),
    *("cpt__entries", "cpt__origins", "cpt__noisy_max", "cpt__version__number"),
)


def _bytes(value: Network) -> int:
    """Roughly, with room for what inference keeps for as long as the value lives."""
    inference = min(16_000 * len(value.nodes), 8 * KEPT_ENTRIES)
    return sum(2_000 + node.table.nbytes + node.origins.nbytes for node in value) + inference + 2_000


@cached(
    LRUCache(CACHE_BYTES, getsizeof=_bytes),
    key=lambda version: (version.pk, version.number, version.network.name, version.network.description),
    lock=Lock(),
)
def load(version: models.Version) -> Network:
    stored = node_rows(version)
    rows = list(stored.order_by("rank").values_list(*_NODE_FIELDS, named=True))
    outcomes: dict[int, list[tuple[str, str, str]]] = defaultdict(list)
    for node_id, key, name, title in (
        models.Outcome.objects.filter(node__in=stored).order_by("rank").values_list("node_id", "key", "name", "title")
    ):
        outcomes[node_id].append((key, name, title))

    names = {row.key: row.name for row in rows}
    sizes = {row.key: len(outcomes[row.pk]) or 1 for row in rows}
    nodes = [(row, _node(row, outcomes[row.pk], names, sizes)) for row in rows]
    network = version.network
    source = Network.of(network.name, (node for row, node in nodes if not row.fitted), network.description)
    constraints = tuple(constraint_of(row, source) for row in version.constraints.order_by("pk"))
    if not constraints:
        return source
    return replace(
        source.with_nodes(node for row, node in nodes if row.fitted),
        observed={row.name: row.observed for row in rows if row.observed},
        constraints=constraints,
        method=version.method,
        fitted_from=source,
    )


def _node(row: Any, outcomes: list[tuple[str, str, str]], names: dict[str, str], sizes: dict[str, int]) -> Node:
    keys, outcome_names, titles = zip(*outcomes, strict=True) if outcomes else ((), (), ())
    shape = [-1] if row.cpt__entries is None else [sizes[key] for key in (*row.parents, row.key)]
    return Node(
        name=row.name,
        outcomes=outcome_names,
        parents=tuple(names[key] for key in row.parents),
        table=np.frombuffer(row.cpt__entries or b"", ENTRY).reshape(shape),
        origins=numbered(np.frombuffer(row.cpt__origins or b"", STAMP), row.cpt__version__number or 0).reshape(shape),
        kind=Kind(row.kind),
        key=row.key,
        outcome_keys=keys,
        title=row.title,
        outcome_titles=titles,
        description=row.description,
        position=_frozen(row.position),
        weights=_frozen(row.weights),
        noisy_max=row.cpt__noisy_max and NoisyMax(**{key: _frozen(item) for key, item in row.cpt__noisy_max.items()}),
    )


def constraint_of(row: models.Constraint, source: Network) -> Constraint:
    nodes = [source.by_key[key] for key in row.given + row.variables]
    groups = tuple(
        tuple(tuple(node.outcomes[node.outcome_keys.index(key)] for key in group) for group in axis)
        for node, axis in zip(nodes, row.groups, strict=True)
    )
    names = tuple(node.name for node in nodes)
    table = np.frombuffer(row.entries, ENTRY).reshape([len(axis) for axis in groups])
    return Constraint(row.name, names[len(row.given) :], names[: len(row.given)], groups, table, row.source)


def _frozen(item: Any) -> Any:
    return tuple(map(_frozen, item)) if isinstance(item, list) else item
