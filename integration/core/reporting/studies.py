"""How each study was weighed, cell by cell, and what to know about it in plain words, as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from groundwork.wording import assignments, quoted
from integration.core.incident import Incident
from integration.core.methods import METHODS
from integration.core.reporting.cells import cells
from integration.core.result import Result, measure
from integration.core.studies.pooling import Pool, pools
from integration.core.studies.significance import (
    free_cells,
    intervals,
    is_significant,
    p_of_fit,
    p_of_independence,
    p_value,
)
from networks.core.constraint import Constraint
from networks.core.folding import fold
from networks.core.indexed_constraint import IndexedConstraint, normalised
from networks.core.inference import one_thread
from networks.core.node import Array

Remark = dict[str, str]


@dataclass(frozen=True)
class _Tables:
    """A pool's cells in the source and in the fitted network, each as a share of its row."""

    pool: Pool
    before: Array
    pooled: Array
    after: Array


@one_thread
def weighings(result: Result, found: Incident) -> list[dict[str, Any]]:
    """An entry for each study, in the order of their names. `found` is what INCIDENT says of the constraints."""
    network = result.network
    if not (gathered := pools(network.source, network.constraints)):
        return []
    totals = [IndexedConstraint.of(network, pool.total) for pool in gathered]
    old, new = (map(IndexedConstraint.table, totals, measure(n, totals)) for n in (fold(network.source), network))
    entries, softened = [], {found.name for found in network.constraints if found.stated is not None}
    for pool, before, after in zip(gathered, old, new, strict=True):
        tables = _Tables(pool, normalised(before), np.nan_to_num(pool.pooled(before).rows), normalised(after))
        for study in pool.studies:
            remarks = [*_chance(study, result, found), *_disagreements(study, tables, result)]
            if study.name in softened:
                sentence = f'A compromise took out the cases of "{study.name}" that the network rules out.'
                remarks.append({"kind": "softened", "sentence": sentence})
            left_out = {name: outcomes for name in study.axes if (outcomes := study.left_out(network[name]))}
            verdict = {"left_out": left_out, "chance": study.name in result.chance, "remarks": remarks}
            entries.append(_entry(study, tables) | verdict)
    return sorted(entries, key=lambda entry: entry["name"])


def _entry(study: Constraint, tables: _Tables) -> dict[str, Any]:
    counts = study.counts
    cases = np.broadcast_to(counts.sum(axis=1, keepdims=True), counts.shape)
    low, high, share = (np.where(cases > 0, column, np.nan) for column in (*intervals(counts), study.rows))
    before, pooled, after = (
        np.where(rows.any(axis=1, keepdims=True), rows, np.nan) for rows in (tables.before, tables.pooled, tables.after)
    )
    sample = {"count": counts.round(9), "cases": cases.round(9), "share": share, "low": low, "high": high}
    return {
        "name": study.name,
        "source": study.source,
        "variables": list(study.variables),
        "given": list(study.given),
        "n": round(float(counts.sum()), 9),
        "prior_n": tables.pool.prior_n,
        "pooled_with": [name for name in tables.pool.names if name != study.name],
        "cells": cells(study, before=before, **sample, pooled=pooled, after=after),
    }


def _chance(study: Constraint, result: Result, found: Incident) -> Iterator[Remark]:
    unclear = [dependency for dependency in found.chance if dependency.constraint == study.name]
    if study.name in found.inconsistent or not (unclear or study.name in result.chance):
        return
    what = (
        unclear[0].sentence
        if unclear
        else f'Meeting "{study.name}" in full would take an added node, or a large change to the tables.'
    )
    outcome = " So it gets no node, and the tables come as near to it as its counts call for."
    doubt = f"In a sample of this size, {'that dependency' if unclear else 'the difference'} may be chance."
    yield {"kind": "chance", "sentence": f"{what} {doubt}{outcome if study.name in result.chance else ''}"}


def _disagreements(study: Constraint, tables: _Tables, result: Result) -> Iterator[Remark]:
    constraints, pool, counts = result.network.constraints, tables.pool, study.counts
    tests = sum(constraint.is_study for constraint in constraints)

    def remark(kind: str, other: str, shares: Array) -> Remark:
        return {
            "kind": kind,
            "sentence": f'"{study.name}" disagrees with {other} by more than its size explains. '
            f"{_furthest(study, shares)} Check that they speak of the same population.",
        }

    if is_significant(p_of_fit(counts, tables.before), tests):
        yield remark("network", "the network", tables.before)
    if others := [other for other in pool.studies if other is not study]:
        theirs = np.sum([other.counts for other in others], axis=0)
        if is_significant(p_of_independence(np.stack([counts, theirs], axis=1)), tests):
            yield remark("study", quoted(other.name for other in others), normalised(theirs))
    if (overlapping := _overlapping(pool, constraints)) and not METHODS[result.network.method].smooths:
        is_ruled_out = (counts[tables.after == 0] > 0).any()
        p = p_value(counts, tables.pooled, tables.after, free_cells(counts, tables.after))
        if is_ruled_out or is_significant(p, tests):
            yield remark("study", f"what follows from {quoted(overlapping)}", tables.after)


def _overlapping(pool: Pool, constraints: Sequence[Constraint]) -> list[str]:
    nodes = set(pool.total.axes)
    return [other.name for other in constraints if other.name not in pool.names and not nodes.isdisjoint(other.axes)]


def _furthest(study: Constraint, shares: Array) -> str:
    """A sentence on the cell in which these shares lie furthest outside the study's interval."""
    counts = study.counts
    low, high = intervals(counts)
    at = int((np.maximum(low - shares, shares - high) - ~shares.any(axis=1, keepdims=True)).round(9).argmax())
    cell, cases = study.cell(at), counts.sum(axis=1)[at // counts.shape[1]]
    outcomes, given = (assignments({name: cell[name] for name in names}) for names in (study.variables, study.given))
    return (
        f"It has {outcomes} in {counts.flat[at]:,.6g} of {cases:,.6g} cases{f' with {given}' if given else ''}, "
        f"where {shares.flat[at] * cases:,.1f} would be expected."
    )
