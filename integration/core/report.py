"""What an engineer reads about a fit, as JSON. A number that does not exist, such as a free cell's target, is null."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import groupby, islice
from math import isnan
from time import perf_counter
from typing import Any

import numpy as np

from groundwork.errors import Error
from integration.core.fit import fit
from integration.core.incident import Incident, incident
from integration.core.methods import METHODS
from integration.core.progress import Progress, Watch
from integration.core.result import Result
from networks.core.constraint import Constraint
from networks.core.inference import one_thread
from networks.core.network import Network
from networks.core.node import Array
from networks.core.targets import TOLERANCE, Target

DEPENDENCIES_SHOWN = 50
"""For each constraint. One over many variables can have thousands."""


@one_thread
def report(result: Result, progress: Progress | None = None) -> dict[str, Any]:
    """It fits once more, by `addnode`, to say how far the result is from the minimum."""
    network = result.network
    marginals = sorted(zip(result.targets, result.before, result.after, strict=True), key=lambda each: each[0].name)
    minimum = _minimum(result, progress)
    return {
        **_scores(result),
        "minimum": minimum,
        "above_minimum": None if minimum is None else result.i_divergence - minimum,
        "incident": findings(incident(network, network.constraints, progress)),
        "added_nodes": [
            {"name": added.name, "parents": list(network[added.name].parents), "reasons": dict(added.reasons)}
            for added in result.additions
        ],
        "changed_tables": sorted(node.name for node in network.source if network.nodes.get(node.name) is not node),
        "notes": list(result.notes),
        "history": [iteration._asdict() for iteration in result.history],
        "constraints": [_constraint(*each) for each in marginals],
    }


def findings(found: Incident) -> dict[str, Any]:
    return {
        "consistent": found.consistent,
        "inconsistent": found.inconsistent,
        "dependency_count": len(found.dependencies),
        "dependencies": [
            asdict(dependency) | {"given": list(dependency.given), "sentence": dependency.sentence}
            for _, some in groupby(found.dependencies, key=lambda dependency: dependency.constraint)
            for dependency in islice(some, DEPENDENCIES_SHOWN)
        ],
    }


@one_thread
def compare(
    source: Network, constraints: Iterable[Constraint], progress: Progress | None = None
) -> list[dict[str, Any]]:
    """The poster's table: a row for each method. One that fails has only its reason, in "failure"."""
    constraints = list(constraints)
    rows: list[dict[str, Any]] = []
    for method in METHODS.values():
        Watch(progress).tick(method.title)
        start = perf_counter()
        try:
            result = fit(source, constraints, method.name, progress)
        except Error as error:
            rows.append({"method": method.name, "title": method.title, "failure": str(error)})
        else:
            seconds = perf_counter() - start
            scores = _scores(result) | {"method": method.name, "title": method.title}
            rows.append(scores | {"added_nodes": len(result.additions), "seconds": seconds, "failure": None})
    return rows


def cells(constraint: Constraint, **columns: Array) -> list[dict[str, Any]]:
    """A line for each entry of the constraint's table, with its number in each of the columns."""
    lines = zip(*(column.ravel().tolist() for column in columns.values()), strict=True)
    return [
        {"outcomes": constraint.cell(i)} | {key: None if isnan(n) else n for key, n in zip(columns, line, strict=True)}
        for i, line in enumerate(lines)
    ]


def _scores(result: Result) -> dict[str, Any]:
    return {
        "method": result.network.method,
        "title": METHODS[result.network.method].title,
        "met": result.residual <= TOLERANCE,
        "iterations": result.iterations,
        "residual": result.residual,
        "i_aggregate": result.i_aggregate,
        "i_divergence": result.i_divergence,
    }


def _minimum(result: Result, progress: Progress | None) -> float | None:
    """The I-divergence of `addnode`, or None where that fails, as on a conflict that smoothing has settled."""
    network = result.network
    if network.method == "addnode":
        return result.i_divergence
    try:
        return fit(network.source, network.constraints, "addnode", progress).i_divergence
    except Error:
        return None


def _constraint(target: Target, before: Array, after: Array) -> dict[str, Any]:
    constraint = target.constraint
    tables = target.table(before), target.table(after)
    old, new = (table.sum(axis=1, keepdims=True) for table in tables)
    with np.errstate(invalid="ignore"):
        lines = cells(constraint, before=tables[0] / old, target=constraint.table, after=tables[1] / new)
    return {
        "name": constraint.name,
        "source": constraint.source,
        "variables": list(constraint.variables),
        "given": list(constraint.given),
        "residual": float(target.residual(after)),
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
