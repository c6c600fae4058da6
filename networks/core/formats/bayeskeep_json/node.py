"""Converting one node to and from JSON, as network files and the operation `replace_nodes` state it."""

from collections.abc import Mapping, Sequence
from dataclasses import Field as DataclassField
from dataclasses import replace
from math import prod
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StrictBool
from pydantic_core import to_jsonable_python

from groundwork import limits
from groundwork.errors import Error
from groundwork.shapes import Name, Number, Shape, Text, parse
from groundwork.wording import quoted
from networks.core.formats.carrying import check_piece
from networks.core.generators import Generator
from networks.core.network import NETWORK_DETAILS
from networks.core.node import DETAILS, Array, Colour, Direction, Kind, Node
from networks.core.noisy_max import NoisyMax
from networks.core.origins import Origin, Stamps, origins_of
from networks.core.pieces import Piece
from networks.core.rules.rule import TableRule, check_fits
from networks.core.validation import repeated, table_size

_ORIGINS = {origin.label: origin for origin in Origin}


def _origin(label: str) -> str:
    if label not in _ORIGINS:
        raise ValueError(f"an origin is {quoted(_ORIGINS, 'or')}")
    return label


T = TypeVar("T")

Items = Annotated[list[T], Field(fail_fast=True, max_length=limits.NODES)]
"""A list that is refused at once if it is too long, and otherwise at its first faulty item."""
Entries = Annotated[list[T], Field(fail_fast=True)]
"""A list that is refused at its first faulty item. Its length is checked later, against its table."""
Outcome = Annotated[Name, BeforeValidator(lambda name: str(name) if type(name) in (int, float) else name)]
Count = Annotated[int, Field(strict=True, ge=0, le=limits.TABLE_ENTRIES)]
Unit = Annotated[Text, Field(max_length=limits.NAME_LENGTH)]
OriginRuns = Entries[tuple[Annotated[str, AfterValidator(_origin)], Count]]
"""The origins of a flat table: `[["imported", 6], ["assessed", 2]]`."""


class NoisyMaxShape(Shape):
    strengths: Items[Items[Count]]
    effects: Items[Items[Items[Number]]]
    leak: Items[Number]


class NodeInFile(Shape):
    """A node in a network's file, which keeps the origins elsewhere."""

    name: Name
    kind: Kind = Kind.CHANCE
    outcomes: Items[Outcome] = Field(default_factory=list)
    parents: Items[Name] = Field(default_factory=list)
    table: Entries[Annotated[float, Field(strict=True)]] | None = None
    experience: Entries[Annotated[Number, Field(ge=0)]] = Field(default_factory=list)
    weights: Items[Number] | None = None
    noisy_max: NoisyMaxShape | None = None
    rule: TableRule | None = None
    title: Text = ""
    outcome_titles: Items[Text] = Field(default_factory=list)
    description: Text = ""
    position: tuple[Number, Number] | None = None
    key: Text = ""
    outcome_keys: Items[Text] = Field(default_factory=list)
    ordered: StrictBool = False
    unit: Unit = ""
    values: Items[Number] = Field(default_factory=list)
    intervals: Items[tuple[Number | None, Number | None]] = Field(default_factory=list)
    directions: Items[tuple[Text, Direction]] = Field(default_factory=list)
    estimated_error: Annotated[Number, Field(ge=0)] | None = None
    colour: Colour = ""
    group: Annotated[Text, Field(max_length=limits.NAME_LENGTH)] = ""
    references: Items[Text] = Field(default_factory=list)
    reasons: Items[tuple[Text, Text]] = Field(default_factory=list)
    expression: Text = ""
    deterministic: StrictBool = False
    carried: Items[Piece] = Field(default_factory=list)


class NodeShape(NodeInFile):
    """A whole node, with its table and the origins of its entries."""

    origins: OriginRuns = []


def node_json(node: Node) -> dict[str, Any]:
    """A node as JSON in the shape of `NodeShape`, without the optional keys that say nothing."""
    return node_fields(node) | ({"table": node.table.ravel().tolist()} if node.has_table else {})


def node_fields(node: Node) -> dict[str, Any]:
    """The same as `node_json`, but with the table still an array of rows."""
    optional = {
        "kind": node.kind is not Kind.CHANCE and node.kind.value,
        **({node.generator.tag: to_jsonable_python(node.generator)} if node.generator else {}),
        "experience": node.has_experience and node.experience.tolist(),
        "title": node.title,
        "outcome_titles": any(node.outcome_titles) and list(node.outcome_titles),
        "description": node.description,
        "position": node.position and list(map(float, node.position)),
        "key": node.key != node.name and node.key,
        "outcome_keys": node.outcome_keys != node.outcomes and list(node.outcome_keys),
        "origins": _runs(node.origins),
    }
    return (
        {"name": node.name, "outcomes": list(node.outcomes), "parents": list(node.parents)}
        | ({"table": node.rows} if node.has_table else {})
        | ({} if node.weights is None else {"weights": list(node.weights)})
        | {key: value for key, value in optional.items() if value}
        | details_json(node.details)
    )


def details_json(details: Mapping[str, Any]) -> dict[str, Any]:
    """The details of a node or a network. A piece goes without its empty keys, as a file may hold thousands."""
    found = to_jsonable_python(details) if details else {}
    if "carried" in found:
        found["carried"] = [{k: v for k, v in piece.items() if v or k == "name"} for piece in found["carried"]]
    return found


def read_node(shape: NodeShape, parent_sizes: Sequence[int]) -> Node:
    """The node just as stated. It still has to go through `validation.checked`, with its network."""
    node = bare_node(shape)
    sizes = (*parent_sizes, node.width)
    if not node.has_table:
        return node
    table = stated_table(shape, sizes).reshape(sizes)
    origins = read_origins(node.name, shape.origins, sizes)
    return with_stated_table(node, shape, table, origins, read_generator(shape, sizes))


def with_stated_table(
    node: Node, shape: NodeInFile, table: Array, origins: Stamps, generator: Generator | None
) -> Node:
    """The node with this table and generator, and with the experience that `shape` states for it."""
    if len(shape.experience) not in (0, rows := prod(table.shape[:-1])):
        raise Error(f'The "experience" of "{node.name}" needs one number for each row, and so {rows:,}.')
    return replace(node, table=table, origins=origins, generator=generator, experience=np.array(shape.experience))


def bare_node(shape: NodeInFile) -> Node:
    """The node without its table."""
    for key, values in (("outcome_titles", shape.outcome_titles), ("outcome_keys", shape.outcome_keys)):
        if values and len(values) != len(shape.outcomes):
            raise Error(f'The "{key}" of "{shape.name}" need one item for each outcome.')
    if twice := repeated(shape.outcome_keys):
        raise Error(f'"{shape.name}" has the outcome key {quoted(twice)} more than once.')
    if (shape.table or shape.experience) and (
        shape.kind is Kind.DECISION or shape.weights is not None or shape.expression
    ):
        raise Error(f'"{shape.name}" is a decision or a weighted sum or an expression, so it cannot have a table.')
    for piece in shape.carried:
        check_piece(piece)
    return Node(
        shape.name,
        tuple(shape.outcomes),
        tuple(shape.parents),
        kind=shape.kind,
        key=shape.key,
        outcome_keys=tuple(shape.outcome_keys),
        title=shape.title,
        outcome_titles=tuple(shape.outcome_titles),
        description=shape.description,
        position=shape.position,
        weights=None if shape.weights is None else tuple(shape.weights),
        **read_details({name: getattr(shape, name) for name in DETAILS.keys() & shape.model_fields_set}),
    )


def read_details(stated: Mapping[str, object], details: Mapping[str, DataclassField] = DETAILS) -> dict[str, Any]:
    """The optional fields of a node or a network from their JSON, each in the type that is declared for it."""
    if strangers := [name[:80] for name in stated if name not in details]:
        raise Error(f"There is no detail {quoted(strangers)}. The details are {quoted(details)}.")
    return {name: parse(details[name].type, to_jsonable_python(item), f'"{name}"') for name, item in stated.items()}


def read_network_details(stated: Mapping[str, object]) -> dict[str, Any]:
    """The optional fields of a whole network, from JSON that a user has sent."""
    details = read_details(stated, NETWORK_DETAILS)
    for piece in details.get("carried", ()):
        check_piece(piece)
    return details


def stated_table(shape: NodeInFile, sizes: tuple[int, ...]) -> Array:
    """The rows of the node's flat table, which must have as many entries as `sizes` calls for."""
    if len(shape.table or ()) != table_size(shape.name, sizes):
        raise Error(f'The table of "{shape.name}" has {len(shape.table or ()):,} entries, and needs {prod(sizes):,}.')
    return np.array(shape.table, dtype=float).reshape(-1, sizes[-1])


def read_origins(name: str, runs: OriginRuns, sizes: tuple[int, ...]) -> Stamps:
    labels, lengths = zip(*(runs or [(Origin.IMPORTED.label, prod(sizes))]), strict=True)
    if sum(lengths) != prod(sizes):
        raise Error(f'The origins of "{name}" cover {sum(lengths):,} entries, and its table has {prod(sizes):,}.')
    return np.repeat(np.array([_ORIGINS[label] for label in labels], np.uint32), lengths).reshape(sizes)


def read_generator(shape: NodeInFile, sizes: tuple[int, ...]) -> Generator | None:
    if shape.rule:
        check_fits(shape.rule, shape.name, sizes, len(shape.outcomes))
        return shape.rule
    if not (stated := shape.noisy_max):
        return None
    rows = [stated.leak, *(row for effect in stated.effects for row in effect)]
    if (
        [sorted(order) for order in stated.strengths] != [list(range(size)) for size in sizes[:-1]]
        or tuple(map(len, stated.effects)) != sizes[:-1]
        or not all(len(row) == sizes[-1] and 0 <= min(row) <= max(row) <= 1 for row in rows)
    ):
        raise Error(f'The noisy-MAX parameters of "{shape.name}" do not fit its parents and outcomes.')
    effects = tuple(tuple(map(tuple, effect)) for effect in stated.effects)
    return NoisyMax(tuple(map(tuple, stated.strengths)), effects, tuple(stated.leak))


def _runs(stamped: Stamps) -> list[list[str | int]]:
    origins = origins_of(stamped).ravel()
    if not origins.any():
        return []
    starts = np.flatnonzero(np.diff(origins, prepend=np.uint32(len(Origin))))
    lengths = np.diff(starts, append=origins.size)
    labels = list(_ORIGINS)
    return [[labels[origin], length] for origin, length in zip(origins[starts].tolist(), lengths.tolist(), strict=True)]
