"""Converts a constraint's node and outcome names to keys and back. Keys survive a rename or a reorder."""

from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from groundwork.errors import Error
from networks.core.constraint import Constraint
from networks.core.network import Network
from networks.core.node import Array


class Keys(TypedDict):
    variables: list[str]
    given: list[str]
    groups: list[list[list[str]]]
    """For each axis, the outcomes that each of its positions stands for."""


def keys_of(network: Network, constraint: Constraint) -> Keys:
    axes = zip(constraint.axes, constraint.groups, strict=True)
    return Keys(
        variables=[network[name].key for name in constraint.variables],
        given=[network[name].key for name in constraint.given],
        groups=[[list(map(network[name].key_of, group)) for group in groups] for name, groups in axes],
    )


def from_keys(
    network: Network,
    keys: Keys,
    table: Array,
    name: str = "",
    source: str = "",
    stated: Array | None = None,
    n: ArrayLike | None = None,
    prior_n: float | None = None,
) -> Constraint:
    """The constraint in the names that `network` has for these keys. The tables may be flat."""
    try:
        nodes = [network.by_key[key] for key in keys["given"] + keys["variables"]]
        groups = tuple(
            tuple(tuple(node.outcomes[node.outcome_keys.index(key)] for key in group) for group in axis)
            for node, axis in zip(nodes, keys["groups"], strict=True)
        )
    except (KeyError, ValueError):
        raise Error("The network no longer has one of the table’s nodes or outcomes.") from None
    names, given, shape = tuple(node.name for node in nodes), len(keys["given"]), list(map(len, groups))
    stated = None if stated is None else stated.reshape(shape)
    cases = None if n is None else np.asarray(n, dtype=float).reshape(shape[:given])
    return Constraint(name, names[given:], names[:given], groups, table.reshape(shape), source, stated, cases, prior_n)
