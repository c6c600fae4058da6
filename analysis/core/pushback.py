"""Estimates the derivatives of expectations by the entries of the source, when a refit follows each change.

A change moves the constrained cells, and the fit moves them back with the least change. For a constraint with an added
node, that is to multiply the distribution by a likelihood of its cells. For one in the tables, it is the nearest thing
that the tables can do, in the Fisher metric. To first order, what is left of an expectation's derivative is that of its
function less a combination of the cells: the one that leaves it unmoved by any of those responses. So a table's effect
may be cancelled, and a table that is independent of the function may get one.

The effect of a likelihood is a derivative too: by the entries of a *probe*, which is an observed child of a
constraint's nodes that says nothing about them.

This is exact for `addnode` with joint constraints, and near enough otherwise to choose which changes to try.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from analysis.core.derivatives import lines
from analysis.core.entries import Entries
from integration.core.studies.pooling import prior_n_of
from networks.core.indexed_constraint import IndexedConstraint, indexed
from networks.core.inference import families, joint, one_thread, with_random_decisions
from networks.core.inference.evidence import Masks
from networks.core.network import Network
from networks.core.node import Array, Node, filler, fresh_keys

MOST_COMBINATIONS = 2_000
"""Of outcomes, over all the constraints in the regression. The largest constraints are left out to stay within it."""
MOST_MOVES = 20_000_000
"""Past this many cells times entries, every constraint is treated as if it had an added node."""
BATCH = 16


class _Probe(NamedTuple):
    node: Node
    cells: Array
    """(cells, combinations of outcomes): functions whose expectations the constraint holds at 0, of variance near 1."""
    firmness: Array
    """For each cell, the share of a move that the fit takes back. A study's numbers follow the source in part."""


class _Slopes(NamedTuple):
    """The derivatives of k expectations, with no refit."""

    by_entry: Array
    """(k, entries of the fitted tables)."""
    by_cell: list[Array]
    """For each probe, (k, cells): by the logarithm of a likelihood that follows each cell's function."""


class Pushback:
    """The response of one network's fit to changes of the `entries`, which are some whole tables of its source."""

    @one_thread
    def __init__(self, network: Network, entries: Entries) -> None:
        self.entries, self._probes = entries, list(_probes(network))
        self._plain = self._with_probes(with_random_decisions(network))
        self._fitted = Entries(self._plain, list(entries.places), {})
        self._moves = self._moves_of_tables(network)
        responses = [self._responses(slopes) for probe in self._probes for slopes in self._slopes_of_cells(probe)]
        self._inverse = np.linalg.pinv(np.vstack(responses or [np.empty((0, 0))]), 1e-10)

    @one_thread
    def derivatives(self, plain: Network, findings: Masks, scope: Sequence[str], weights: Array) -> Array:
        """(k, entries): for the k functions that `lines` takes. `plain` is the fitted network, under some policy."""
        slopes = self._slopes(self._with_probes(plain), findings, scope, weights)
        found, coefficients = slopes.by_entry, self._responses(slopes) @ self._inverse
        for probe in self._probes:
            own, coefficients = np.hsplit(coefficients, [len(probe.cells)])
            found -= self._slopes(self._plain, {}, probe.node.parents, own * probe.firmness @ probe.cells).by_entry
        return self._by_source(found)

    def _with_probes(self, plain: Network) -> Network:
        observed = {probe.node.name: probe.node.outcomes[0] for probe in self._probes}
        return replace(plain.with_nodes(probe.node for probe in self._probes), observed={**plain.observed, **observed})

    def _slopes(self, plain: Network, findings: Masks, scope: Sequence[str], weights: Array) -> _Slopes:
        names, count = [*self._fitted.places, *(probe.node.name for probe in self._probes)], len(weights)
        found = lines(plain, findings, scope, weights.reshape(count, *plain.sizes(scope)), names)
        tables = found.entries.as_tables(found.slopes - found.totals[:, None] * found.evidence_slopes)
        flat = {
            n: tables[n].reshape(count, -1) if n in tables else np.zeros((count, plain[n].table.size)) for n in names
        }
        by_cell = [flat.pop(probe.node.name)[:, ::2] @ probe.cells.T / 2 for probe in self._probes]
        return _Slopes(np.hstack(list(flat.values())), by_cell)

    def _slopes_of_cells(self, probe: _Probe) -> Iterator[_Slopes]:
        for start in range(0, len(probe.cells), BATCH):
            yield self._slopes(self._plain, {}, probe.node.parents, probe.cells[start : start + BATCH])

    def _moves_of_tables(self, network: Network) -> dict[str, Array]:
        """For the probe of each constraint that has no added node, (cells, entries): each cell's natural gradient."""
        added, values = [set(network[name].parents) for name in network.observed], self._fitted.values
        probes = [
            probe for probe in self._probes if not any(parents.issuperset(probe.node.parents) for parents in added)
        ]
        if not 0 < sum(len(probe.cells) for probe in probes) * len(values) <= MOST_MOVES:
            return {}
        masses = np.concatenate(list(families(self._plain, self._fitted.places).values()), axis=None)
        metric = (values * (1 - values)) ** 2 / np.where(masses > 0, masses, np.inf)
        return {p.node.name: np.vstack([found.by_entry for found in self._slopes_of_cells(p)]) * metric for p in probes}

    def _responses(self, slopes: _Slopes) -> Array:
        """(k, cells): how far each expectation moves as the fit moves each cell."""
        parts = (
            slopes.by_entry @ self._moves[probe.node.name].T if probe.node.name in self._moves else by_cell
            for probe, by_cell in zip(self._probes, slopes.by_cell, strict=True)
        )
        return np.hstack([slopes.by_entry[:, :0], *parts])

    def _by_source(self, slopes: Array) -> Array:
        """A fitted entry's log odds move as far as the source's do, in all the rows into which a fit split its row."""
        parts = []
        for node, place in zip(self.entries.nodes, self._fitted.places.values(), strict=True):
            fitted, source = self._fitted.values[place].reshape(len(node.rows), -1, node.width), node.rows[:, None]
            ratios = np.divide(fitted * (1 - fitted), v := source * (1 - source), np.ones(fitted.shape), where=v > 0)
            parts.append((slopes[:, place].reshape(-1, *fitted.shape) * ratios).sum(axis=2).reshape(len(slopes), -1))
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
