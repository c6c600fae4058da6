"""Estimates the derivatives of expectations by the entries of the source, when a refit follows each change.

A change moves the constrained cells, and the fit moves them back with the least change, which is to multiply the
distribution by a likelihood for each constraint. To first order, what is left of an expectation's derivative is that
of the function's residual, after regressing it on the cells. So a table's effect may be cancelled, and a table that is
independent of the function may get one.

The regression needs covariances with the cells. Those are derivatives too: by the entries of a *probe*, which is an
observed child of a constraint's nodes that says nothing about them.

This is exact for `addnode` with joint constraints, and near enough otherwise to choose which changes to try.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from analysis.core.derivatives import lines
from analysis.core.entries import Entries
from integration.core.studies.pooling import prior_n_of
from networks.core.indexed_constraint import IndexedConstraint, indexed
from networks.core.inference import joint, one_thread, with_random_decisions
from networks.core.inference.evidence import Masks
from networks.core.network import Network
from networks.core.node import Array, Node, filler, fresh_keys

MOST_COMBINATIONS = 2_000
"""Of outcomes, over all the constraints in the regression. The largest constraints are left out to stay within it."""
BATCH = 16


class _Probe(NamedTuple):
    node: Node
    cells: Array
    """(cells, combinations of outcomes): functions whose expectations the constraint holds at 0, of variance near 1."""
    firmness: Array
    """For each cell, the share of a move that the fit takes back. A study's numbers follow the source in part."""


class Pushback:
    """For one fitted network, and the `entries` of some whole tables of its source."""

    @one_thread
    def __init__(self, network: Network, entries: Entries) -> None:
        self.entries = entries
        self._probes = list(_probes(network))
        self._plain = self._with_probes(with_random_decisions(network))
        covariances = [
            self._covariances(self._slopes(self._plain, {}, probe.node.parents, probe.cells[start : start + BATCH], ()))
            for probe in self._probes
            for start in range(0, len(probe.cells), BATCH)
        ]
        self._inverse = np.linalg.pinv(np.vstack(covariances or [np.empty((0, 0))]), 1e-10, hermitian=True)

    def derivatives(self, plain: Network, findings: Masks, scope: Sequence[str], weights: Array) -> Array:
        """(k, entries): for the k functions that `lines` takes. `plain` is the fitted network, under some policy."""
        tables = self.entries.places
        slopes = self._slopes(self._with_probes(plain), findings, scope, weights, tables)
        coefficients = self._covariances(slopes) @ self._inverse
        found = self._by_source(slopes, len(weights))
        for probe in self._probes:
            own, coefficients = np.hsplit(coefficients, [len(probe.cells)])
            explained = own * probe.firmness @ probe.cells
            found -= self._by_source(self._slopes(self._plain, {}, probe.node.parents, explained, tables), len(weights))
        return found

    def _with_probes(self, plain: Network) -> Network:
        observed = {probe.node.name: probe.node.outcomes[0] for probe in self._probes}
        return replace(plain.with_nodes(probe.node for probe in self._probes), observed={**plain.observed, **observed})

    def _slopes(
        self, plain: Network, findings: Masks, scope: Sequence[str], weights: Array, tables: Collection[str]
    ) -> dict[str, Array]:
        """The derivatives by the entries of these fitted tables and of all the probes, with no refit."""
        names = [*tables, *(probe.node.name for probe in self._probes)]
        found = lines(plain, findings, scope, weights.reshape(-1, *plain.sizes(scope)), names)
        slopes = found.entries.as_tables(found.slopes - found.totals[:, None] * found.evidence_slopes)
        return {name: slopes.get(name, np.zeros((len(weights), *plain[name].table.shape))) for name in names}

    def _covariances(self, slopes: dict[str, Array]) -> Array:
        """(k, cells): the covariance of each function with each cell."""
        count = len(next(iter(slopes.values())))
        parts = (slopes[p.node.name][..., 0].reshape(count, -1) @ p.cells.T / 2 for p in self._probes)
        return np.hstack([np.empty((count, 0)), *parts])

    def _by_source(self, slopes: dict[str, Array], count: int) -> Array:
        """A fitted entry's log odds move as far as the source's do, in all the rows into which a fit split its row."""
        parts = []
        for node in self.entries.nodes:
            shape = (len(node.rows), -1, node.width)
            fitted, source = self._plain[node.name].table.reshape(shape), node.rows[:, None]
            ratios = np.divide(fitted * (1 - fitted), v := source * (1 - source), np.ones(fitted.shape), where=v > 0)
            parts.append((slopes[node.name].reshape(count, *shape) * ratios).sum(axis=2).reshape(count, -1))
        return np.hstack(parts)


def _probes(network: Network) -> Iterator[_Probe]:
    constraints = sorted(indexed(network, network.constraints), key=lambda constraint: constraint.cell_of.size)
    totals = accumulate(constraint.cell_of.size for constraint in constraints)
    names = fresh_keys(["probe"] * len(constraints), network.nodes)
    for name, constraint, total in zip(names, constraints, totals, strict=True):
        if total <= MOST_COMBINATIONS:
            node = Node(name, ("true", "false"), constraint.scope, filler((*network.sizes(constraint.scope), 2)))
            yield _Probe(node, _cells(network, constraint), _firmness(network.source, constraint))


def _cells(network: Network, constraint: IndexedConstraint) -> Array:
    marginal = joint(network, constraint.scope).ravel()
    members = constraint.members().reshape(*constraint.wanted.shape, -1)
    cells = members - constraint.shares(marginal)[..., None] * members.sum(axis=1, keepdims=True)
    masses = constraint.masses(marginal)[..., None]
    return (cells / np.sqrt(np.where(masses > 0, masses, np.inf))).reshape(-1, len(marginal))


def _firmness(source: Network, constraint: IndexedConstraint) -> Array:
    if not (study := constraint.original).is_study:
        return np.ones(constraint.wanted.size)
    cases = study.counts.sum(axis=1)[constraint.stated_rows]
    return (cases / (cases + prior_n_of(source, study) + 1e-300)).repeat(constraint.wanted.shape[1])
