"""Loads a stored version from the database as an immutable `Network`. Versions never change, so they are cached."""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from groundwork.cache import CACHE
from groundwork.shapes import parse
from networks import models
from networks.core.formats.bayeskeep_json.node import read_details
from networks.core.generators import GENERATORS, Generator
from networks.core.labels import distinctly_labelled
from networks.core.network import NETWORK_DETAILS, Network
from networks.core.node import Kind, Node
from networks.core.origins import unpacked
from networks.services.constraint_rows import constraint_of
from networks.services.store_version import ENTRY, STAMP, node_rows, stored_details, stored_plan

_NODE_FIELDS = (
    *("pk", "rank", "fitted", "key", "name", "title", "description", "kind", "weights", "details", "observed"),
    *("position_json", "parents_json", "cpt__entries", "cpt__origins", "cpt__generator", "cpt__version__number"),
    "cpt__experience",
)
# Every row has these two, and Django's decoding of them would take longer than the query.
_AS_TEXT = {f"{name}_json": Cast(name, TextField()) for name in ("position", "parents")}
_MOST_IDS = 30_000
"""In one query, as SQLite allows."""

_Outcomes = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""The keys, the names and the titles of a node's outcomes."""


class _Stored(NamedTuple):
    """A node, with the other columns of its database row."""

    rank: int
    pk: int
    fitted: bool
    observed: str
    parent_keys: tuple[str, ...]
    node: Node


class _Loaded(NamedTuple):
    value: Network
    rows: list[_Stored]

    @property
    def nbytes(self) -> int:
        """About how much memory the rows take without their nodes."""
        return sum(250 + 80 * len(row.parent_keys) for row in self.rows)

    @property
    def referents(self) -> list[object]:
        return [self.value, *(row.node for row in self.rows)]


_reading = [Lock() for _ in range(64)]
"""Locks by which concurrent requests for one version wait for a single reading of it from the database."""


def load(version: models.Version) -> Network:
    """The version as an immutable value. It is read from the database only if it is not in the cache."""
    key = _key(version.pk, bool(version.number), version.network)
    if loaded := CACHE.get(key):
        return loaded.value
    with _reading[hash(key) % len(_reading)]:
        if not (loaded := CACHE.get(key)):
            CACHE.put(key, loaded := _loaded(version))
    return loaded.value


def _key(version_id: object, is_merged: bool, network: models.Network) -> tuple[object, ...]:
    return load, version_id, is_merged, network.name, network.description


def _loaded(version: models.Version) -> _Loaded:
    stored, network = _stored(version), version.network
    nodes = (row.node for row in stored if not row.fitted)
    details = read_details(stored_details(version), NETWORK_DETAILS)
    value = source = distinctly_labelled(Network.of(network.name, nodes, network.description, **details))
    if constraints := tuple(constraint_of(row, source) for row in version.constraints.order_by("pk")):
        value = replace(
            distinctly_labelled(source.with_nodes(row.node for row in stored if row.fitted)),
            observed={row.node.name: row.observed for row in stored if row.observed},
            constraints=constraints,
            method=version.method,
            fitted_from=source,
        )
    return _Loaded(replace(value, inference_plan=stored_plan(version)), stored)


def _stored(version: models.Version) -> list[_Stored]:
    """The version's nodes. If its parent is cached, they share the unchanged ones, and only the rest are read."""
    if not (parent := CACHE.get(_key(version.parent_id, True, version.network))):
        return _read(node_rows(version), [])
    replaced = set(version.replaces.values_list("pk", flat=True))
    return _read(version.own_nodes.all(), [row for row in parent.rows if row.pk not in replaced])


def _read(wanted: QuerySet[models.Node], shared: list[_Stored]) -> list[_Stored]:
    rows = list(wanted.annotate(**_AS_TEXT).values_list(*_NODE_FIELDS, named=True))
    outcomes = _outcomes_of([row.pk for row in rows])
    names = {row.node.key: row.node.name for row in shared} | {row.key: row.name for row in rows}
    sizes = {row.node.key: row.node.width for row in shared} | {row.key: len(outcomes[row.pk][0]) or 1 for row in rows}
    read = (_from_row(row, outcomes[row.pk], names, sizes) for row in rows)
    keys = {row.key for row in rows}
    kept = (row if keys.isdisjoint(row.parent_keys) else _with_parents_named(row, names) for row in shared)
    return sorted([*kept, *read])


def _outcomes_of(node_ids: list[int]) -> dict[int, _Outcomes]:
    outcomes: dict[int, _Outcomes] = dict.fromkeys(node_ids, ((), (), ()))
    stated = models.Outcome.objects.order_by("node_id", "rank").values_list("node_id", "key", "name", "title")
    # Until PostgreSQL has analysed a large import, it may repeat a subquery for each outcome. So the ids are listed.
    for start in range(0, len(node_ids), _MOST_IDS):
        for pk, its_own in groupby(stated.filter(node__in=node_ids[start : start + _MOST_IDS]), itemgetter(0)):
            _, keys, names, titles = zip(*its_own, strict=True)
            outcomes[pk] = keys, names, titles
    return outcomes


def _with_parents_named(row: _Stored, names: dict[str, str]) -> _Stored:
    parents = tuple(map(names.__getitem__, row.parent_keys))
    return row if parents == row.node.parents else row._replace(node=replace(row.node, parents=parents))


def _from_row(row: Any, outcomes: _Outcomes, names: dict[str, str], sizes: dict[str, int]) -> _Stored:
    keys, outcome_names, titles = outcomes
    parents = tuple(orjson.loads(row.parents_json))
    shape = [-1] if row.cpt__entries is None else [sizes[key] for key in (*parents, row.key)]
    node = Node(
        name=row.name,
        outcomes=outcome_names,
        parents=tuple(map(names.__getitem__, parents)),
        table=np.frombuffer(row.cpt__entries or b"", ENTRY).reshape(shape),
        origins=unpacked(np.frombuffer(row.cpt__origins or b"", STAMP), row.cpt__version__number or 0).reshape(shape),
        kind=Kind(row.kind),
        key=row.key,
        outcome_keys=keys,
        title=row.title,
        outcome_titles=titles,
        description=row.description,
        position=row.position_json and tuple(orjson.loads(row.position_json)),
        weights=None if row.weights is None else tuple(row.weights),
        generator=row.cpt__generator and _generator(**row.cpt__generator),
        **(read_details(row.details) if row.details else {}),
    )
    if row.cpt__experience:
        node = node.with_experience(np.frombuffer(row.cpt__experience, ENTRY))
    return _Stored(row.rank, row.pk, row.fitted, row.observed, parents, node)


def _generator(kind: str = "noisy_max", **fields: Any) -> Generator:
    """A row that names no kind holds noisy-MAX parameters."""
    return parse(GENERATORS[kind], fields, "A stored table")
