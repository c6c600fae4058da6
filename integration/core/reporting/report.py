"""A fit's report, INCIDENT's result and the comparison of methods, as JSON.

Reviews and jobs store these, so keys may be added but never renamed, and a page must do without the later ones.
"""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import groupby, islice
from time import perf_counter
from typing import Any

import numpy as np

from groundwork.errors import Error
from integration.core.arcs import arcs_instead
from integration.core.fit import fit
from integration.core.incident import Dependency, Incident, incident
from integration.core.methods import METHODS
from integration.core.progress import Progress
from integration.core.reporting.cells import before_and_after
from integration.core.reporting.studies import weighings
from integration.core.result import Result
from networks.core.constraint import Constraint
from networks.core.folding import fold
from networks.core.indexed_constraint import TOLERANCE
from networks.core.inference import one_thread
from networks.core.network import Network

CHANGES_SHOWN = 10
DEPENDENCIES_SHOWN = 50
"""For each constraint. One over many variables can have thousands."""


@one_thread
def report(result: Result, progress: Progress | None = None) -> dict[str, Any]:
    """All that review shows of a fit."""
    network = result.network
    found, exact = (
        incident(network, network.constraints, progress),
        {c.name for c in network.constraints if not c.is_study},
    )
    marginals = sorted(zip(result.constraints, result.before, result.after, strict=True), key=lambda each: each[0].name)
    return {
        **_scores(result),
        "warning": result.warning,
        "above_minimum": None if result.minimum is None else result.i_divergence - result.minimum,
        "largest_changes": largest_changes(network),
        "incident": incident_json(found),
        "added_nodes": [
            {"name": added.name, "parents": list(network[added.name].parents), "reasons": dict(added.reasons)}
            for added in result.additions
        ],
        "changed_tables": sorted(node.name for node in network.source if network.nodes.get(node.name) is not node),
        "notes": list(result.notes),
        "history": [iteration._asdict() for iteration in result.history],
        "constraints": [before_and_after(network, *each) for each in marginals if each[0].name in exact],
        **advice(result, found, progress),
    }


def advice(result: Result, found: Incident, progress: Progress | None = None) -> dict[str, Any]:
    """What both the check and review show of a fit: how studies were weighed, and arcs that could replace nodes."""
    return {"studies": weighings(result, found), "arcs": list(map(asdict, arcs_instead(result, progress)))}


def incident_json(found: Incident) -> dict[str, Any]:
    return {
        "consistent": found.consistent,
        "inconsistent": found.inconsistent,
        "dependency_count": len(found.dependencies),
        "dependencies": _listed(found.dependencies),
        "chance": _listed(found.chance),
    }


def _listed(dependencies: Iterable[Dependency]) -> list[dict[str, Any]]:
    return [
        asdict(dependency) | {"given": list(dependency.given), "sentence": dependency.sentence}
        for _, some in groupby(dependencies, key=lambda dependency: dependency.constraint)
        for dependency in islice(some, DEPENDENCIES_SHOWN)
    ]


def largest_changes(network: Network) -> list[dict[str, Any]]:
    """The rows that differ most from the source, largest first, each by the entry that moved furthest."""
    found = []
    for old in fold(network.source):
        if (new := network[old.name]) is not old:
            changes = abs(new.rows - old.rows).round(12)
            rows = np.argsort(-changes.max(axis=1), kind="stable")[:CHANGES_SHOWN].tolist()
            found += [(-changes[row].max(), old.name, row, changes[row].argmax(), old, new) for row in rows]
    return [
        {
            "node": name,
            "given": network.given(name, row),
            "outcome": old.outcomes[column],
            "before": old.rows.item(row, column),
            "after": new.rows.item(row, column),
        }
        for change, name, row, column, old, new in sorted(found)[:CHANGES_SHOWN]
        if change
    ]


@one_thread
def compare(
    source: Network, constraints: Iterable[Constraint], progress: Progress | None = None
) -> list[dict[str, Any]]:
    """The poster's table: a row for each method. One that fails has only its reason, in "failure"."""
    constraints = list(constraints)
    rows: list[dict[str, Any]] = []
    for number, method in enumerate(METHODS.values(), 1):
        heading = f"{method.title}, {number} of {len(METHODS)}"
        start = perf_counter()
        try:
            result = fit(source, constraints, method.name, _headed(progress, heading))
        except Error as error:
            rows.append({"method": method.name, "title": method.title, "failure": str(error)})
        else:
            seconds = perf_counter() - start
            scores = _scores(result) | {"method": method.name, "title": method.title}
            rows.append(scores | {"added_nodes": len(result.additions), "seconds": seconds, "failure": None})
    return rows


def _headed(progress: Progress | None, heading: str) -> Progress | None:
    """A callback that reports to `progress`, with `heading` before the name of each stage."""
    return progress and (lambda stage, iterations, residual: progress(f"{heading}. {stage}", iterations, residual))


def _scores(result: Result) -> dict[str, Any]:
    return {
        "method": result.network.method,
        "title": METHODS[result.network.method].title,
        "met": result.residual <= TOLERANCE,
        "iterations": result.iterations,
        "residual": result.residual,
        "i_aggregate": result.i_aggregate,
        "i_divergence": result.i_divergence,
        "minimum": result.minimum,
        "limit": result.limit,
        "beyond_limit": result.beyond_limit,
    }
