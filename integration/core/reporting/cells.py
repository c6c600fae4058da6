"""Lists a constraint's cells as JSON for reports: stated, before and after a fit. A missing number is null."""

from math import isnan
from typing import Any

import numpy as np

from networks.core.constraint import Constraint
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint
from networks.core.network import Network
from networks.core.node import Array


def cells(constraint: Constraint, **columns: Array) -> list[dict[str, Any]]:
    """A line for each entry of the constraint's table, with its number in each of the columns."""
    lines = zip(*(column.ravel().tolist() for column in columns.values()), strict=True)
    return [
        {"outcomes": constraint.cell(i)} | {key: None if isnan(n) else n for key, n in zip(columns, line, strict=True)}
        for i, line in enumerate(lines)
    ]


def before_and_after(network: Network, indexed: IndexedConstraint, before: Array, after: Array) -> dict[str, Any]:
    """How a fit met one constraint, given the marginals over its nodes in the source and in the fitted network.

    A cell's "target" is the number that was fitted. If a compromise softened it, "stated" is the number before that.
    """
    constraint = indexed.original
    tables = indexed.table(before), indexed.table(after)
    old, new = (table.sum(axis=1, keepdims=True) for table in tables)
    stated = {} if constraint.stated is None else {"stated": constraint.stated}
    with np.errstate(invalid="ignore"):
        lines = cells(constraint, before=tables[0] / old, target=constraint.table, after=tables[1] / new, **stated)
    return {
        "name": constraint.name,
        "source": constraint.source,
        "variables": list(constraint.variables),
        "given": list(constraint.given),
        "left_out": {name: outcomes for name in constraint.axes if (outcomes := constraint.left_out(network[name]))},
        "softened": bool(stated),
        "residual": float(indexed.residual(after)),
        "cells": lines,
        "moved_conditions": [
            {
                "given": {name: lines[row * tables[0].shape[1]]["outcomes"][name] for name in constraint.given},
                "before": old.item(row),
                "after": new.item(row),
            }
            for row in np.flatnonzero(abs(new - old) > TOLERANCE).tolist()
            if constraint.given
        ],
    }
