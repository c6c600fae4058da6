"""Converts a constraint to its database row, and back."""

import json
from hashlib import sha256
from typing import Any

import numpy as np

from networks import models
from networks.core.constraint import Constraint
from networks.core.constraint_keys import Keys, from_keys, keys_of
from networks.core.network import Network

_ENTRY = "<f8"


def constraint_row(network: models.Network, value: Network, constraint: Constraint) -> models.Constraint:
    """The constraint as an unsaved database row. `value` is the network in whose names it is written."""
    fields: dict[str, Any] = {"name": constraint.name, **keys_of(value, constraint), "source": constraint.source}
    if constraint.n is not None:  # An exact constraint's digest does not mention them.
        fields |= {"n": constraint.n.ravel().tolist(), "prior_n": constraint.prior_n}
    tables = {"entries": constraint.table, "stated": constraint.stated}
    packed = {name: table.astype(_ENTRY).tobytes() for name, table in tables.items() if table is not None}
    digest = sha256(json.dumps([fields, *map(bytes.hex, packed.values())]).encode()).hexdigest()
    return models.Constraint(network=network, digest=digest, **fields, **packed)


def constraint_of(row: models.Constraint, source: Network) -> Constraint:
    """The row's constraint in the names of `source`. It is refused if one of its nodes or outcomes is gone."""
    keys = Keys(variables=row.variables, given=row.given, groups=row.groups)
    stated = None if row.stated is None else np.frombuffer(row.stated, _ENTRY)
    return from_keys(source, keys, np.frombuffer(row.entries, _ENTRY), row.name, row.source, stated, row.n, row.prior_n)
