"""Finish E-IPFP, whose sweeps crawl where a constraint's variables are only weakly linked.

Each step linearises every cell's probability in the logarithms of the tables' entries and of the likelihoods,
and takes the smallest change that meets the linear equations. Smallest is in the Fisher metric, in which a plain
sweep is the gradient step, so the fit goes on in the direction that the sweeps have set.
"""

from collections.abc import Sequence

import numpy as np

from integration.core.damping import damped_solutions
from integration.core.product import CHEAP, ancestors_of, batches, tree_over
from integration.core.progress import Watch, has_stalled
from integration.core.tables import Tables
from networks.core.inference import Contraction
from networks.core.node import Array
from networks.core.targets import TINY, TOLERANCE, Target, normalised

FINISHING = "Finishing tables"

JACOBIAN_ENTRIES = 30_000_000
JACOBIAN_CELLS = 2_000
RADIUS = 1.0
"""The longest step, in the Fisher metric. A step of length r costs about r²/2 nats."""


def can_finish(tables: Tables) -> bool:
    cells = np.count_nonzero(tables.projection.wanted)
    return cells <= JACOBIAN_CELLS and cells * len(tables.entries) <= JACOBIAN_ENTRIES


def finish_tables(tables: Tables, aim: float, reach: float, patience: int, watch: Watch) -> list[float]:
    """Step until the residual is down to `aim`, or would need a move longer than `reach`, or has stalled.

    Return each target's residual, or after a failure the part of it that no move within reach removes.
    """
    projection = tables.projection
    wanted = projection.wanted
    radius = RADIUS
    distances: list[float] = []
    while True:
        current, jacobian, metric = _linearise(tables, watch)
        misses = wanted - current
        matrix = jacobian @ jacobian.T
        solutions = damped_solutions(matrix, misses, np.sqrt(current + wanted + aim))
        moves = matrix @ solutions
        left = abs(misses[:, None] - moves)
        lengths = np.maximum.accumulate(np.sqrt(abs(solutions * moves).sum(axis=0)))
        enough = np.argmax(left.max(axis=0) <= max(aim / 4, 1.01 * left.max(axis=0).min()))
        distances.append(lengths[enough])
        within_reach = left[:, max(np.searchsorted(lengths, reach) - 1, 0)]
        if within_reach.max() > TOLERANCE or has_stalled(distances, patience):
            if within_reach.max() <= TOLERANCE:
                within_reach = left[:, max(np.searchsorted(lengths, radius) - 1, 0)]
            return (
                [within_reach[part].max() for part in projection.parts]
                if within_reach.max() > TOLERANCE
                else projection.residuals()
            )
        if len(distances) > 1:
            radius = radius / 2 if distances[-1] > distances[-2] else min(1.5 * radius, RADIUS)
        chosen = min(enough, max(np.searchsorted(lengths, radius) - 1, 0))
        _move(tables, solutions[:, chosen] @ jacobian / metric)
        residuals = projection.residuals()
        watch.record(FINISHING, max(residuals))
        if max(residuals) <= aim:
            return residuals


def _move(tables: Tables, step: Array) -> None:
    # Probabilities are linear in each entry, so 1 + step is more exact than exp(step) as far as it stays positive.
    factors = np.where(step > -0.5, 1 + step, 0.25 / np.maximum(-step, 0.5))
    count = len(tables.entries)
    tables.set(tables.entries * factors[:count])
    logs = tables.projection.logs.copy()
    logs[: len(step) - count] += np.log(factors[count:])
    tables.projection.weigh_all(logs)


def _linearise(tables: Tables, watch: Watch) -> tuple[Array, Array, Array]:
    """Each cell's probability within its row, the derivatives of those over `metric`, and the metric's diagonal.

    The unknowns are the tables' entries and then the carried targets' cells.
    """
    projection, count = tables.projection, len(tables.entries)
    targets = projection.targets
    masses = [target.masses(marginal) for target, marginal in zip(targets, projection.marginals(), strict=True)]
    together = tables.product.tree.multiplications * len(projection.logs) <= 5 * CHEAP
    groups = [targets] if together else [[target] for target in targets]
    found = [_given_cells(tables, group, watch) for group in groups]
    jacobian = np.concatenate([given[1:] for given in found])
    overall = np.max([given[0] for given in found], axis=0)
    for mass, part in zip(masses, projection.parts, strict=True):
        rows, shares = jacobian[part].reshape(*mass.shape, -1), normalised(mass)
        rows -= shares[:, None, :] @ rows
        rows *= shares[..., None]
    jacobian[:, :count] -= tables.entries * tables.row_sums(jacobian[:, :count])
    overall[:count] = (overall[:count] + tables.entries * tables.row_sums(overall[:count])) / 2
    metric = np.sqrt(overall + TINY)
    jacobian /= metric
    return np.concatenate([normalised(mass).ravel() for mass in masses]), jacobian, metric


def _given_cells(tables: Tables, group: Sequence[Target], watch: Watch) -> Array:
    """The probability of every unknown's event: given nothing, and then given each cell of the targets in `group`.

    A cell is a finding for each of its variables, so the tree needs no factor that joins them.
    """
    network, projection = tables.network, tables.projection
    carried = projection.targets[: tables.carried]
    findings = _findings(tables, group)
    scopes = [*(target.scope for target in carried), *((name,) for name in findings)]
    nodes = ancestors_of(network, scopes)
    tree = tree_over(nodes, scopes)
    likelihoods, current = tables.product.contraction.factors[: len(carried)], tables.product.contraction.factors
    factors = [current[tables.product.places[node.name]] for node in nodes]
    count = len(tables.entries)
    given = np.zeros((1 + sum(t.wanted.size for t in group), count + projection.parts[len(carried)].start))
    for piece in batches(tree, len(given)):
        watch.tick(FINISHING)
        product = Contraction(tree, [*likelihoods, *(finding[piece] for finding in findings.values()), *factors])
        length = piece.stop - piece.start
        for place, node in enumerate(nodes, len(scopes)):
            if node.name in tables.parts:
                given[piece, tables.parts[node.name]] = product.marginal(place).reshape(length, -1)
        for i, target in enumerate(carried):
            marginals = product.marginal(i).reshape(length, -1)
            given[piece, count:][:, projection.parts[i]] = [target.masses(m).ravel() for m in marginals]
    return given


def _findings(tables: Tables, group: Sequence[Target]) -> dict[str, Array]:
    """For each variable, the outcomes that each member of the batch allows."""
    network, start = tables.network, 1
    length = 1 + sum(target.wanted.size for target in group)
    findings = {name: np.ones((length, network[name].width)) for target in group for name in target.scope}
    for target in group:
        constraint = target.constraint
        entries = np.arange(constraint.table.size).reshape(-1, target.wanted.shape[1])[target.stated].ravel()
        for name, groups in zip(target.scope, np.unravel_index(entries, constraint.table.shape), strict=True):
            findings[name][start : start + len(entries)] = constraint.membership(network[name])[groups]
        start += len(entries)
    return findings
