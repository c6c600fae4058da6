"""Refuse a constraint that gives probability to something that the network rules out, and name the zeros that do.

Every method multiplies, so none can turn a zero into anything else.
"""

from collections.abc import Sequence

import numpy as np

from groundwork.errors import Conflict
from groundwork.wording import assignments, counted, listed, row_name
from integration.core.conflicts.detail import Cell, Detail, Entry, Row, conflict
from integration.core.progress import Tracker
from integration.core.result import measure
from integration.core.solvers.product import TreeProduct, ancestors_of
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint
from networks.core.network import Network

MOST_NAMED = 100


def refuse_zeros(network: Network, constraints: Sequence[IndexedConstraint], tracker: Tracker) -> None:
    for constraint, marginal in zip(constraints, measure(network, constraints), strict=True):
        masses = constraint.masses(marginal)
        if (rows := np.flatnonzero(masses.sum(axis=1) == 0)).size:
            raise _impossible_rows(network, constraint, rows.tolist(), tracker)
        wanted = np.where(masses == 0, constraint.wanted, 0).ravel()
        if (cells := np.flatnonzero(wanted > TOLERANCE)).size:
            raise _impossible_cells(
                network, constraint, sorted(cells.tolist(), key=lambda cell: -wanted[cell]), tracker
            )


def _impossible_cells(
    network: Network, constraint: IndexedConstraint, indices: list[int], tracker: Tracker
) -> Conflict:
    cells = [
        Cell(constraint.name, constraint.cell(i), float(constraint.wanted.flat[i]), 0.0) for i in indices[:MOST_NAMED]
    ]
    entries = _ruling_out(network, constraint, constraint.cell_of == indices[0], tracker)
    more = f" The same goes for {counted(len(indices) - 1, 'more cell')}." if len(indices) > 1 else ""
    return conflict(
        f'"{constraint.name}" gives {assignments(cells[0].outcomes)} a probability of {cells[0].stated:.6g}, but '
        f"{_because(entries)}.{more} No fit can repair a zero: reassess the table, or change the constraint.",
        [constraint.name],
        Detail("impossible cell", cells[0].stated, cells, entries=entries[:MOST_NAMED]),
    )


def _impossible_rows(network: Network, constraint: IndexedConstraint, indices: list[int], tracker: Tracker) -> Conflict:
    rows = [Row(constraint.name, constraint.row(i)) for i in indices[:MOST_NAMED]]
    entries = _ruling_out(network, constraint, constraint.cell_of // constraint.wanted.shape[1] == indices[0], tracker)
    what = f"states a row for {assignments(rows[0].given)}" if rows[0].given else "holds only within its groups"
    return conflict(
        f'"{constraint.name}" {what}, but {_because(entries)}. Leave the row free, or reassess the table.',
        [constraint.name],
        Detail("impossible row", rows=rows, entries=entries[:MOST_NAMED]),
    )


def _because(entries: Sequence[Entry]) -> str:
    places = listed((f'"{e.outcome}" of {row_name(e.node, e.given)}' for e in entries), most=4)
    return f"the network rules that out, since its tables have a zero for {places}"


def _ruling_out(network: Network, constraint: IndexedConstraint, event: np.ndarray, tracker: Tracker) -> list[Entry]:
    """Zeros that make the event impossible, and none of which can be spared.

    Each table in turn, the farthest first, gives up all its zeros but those that the event could otherwise use.
    """
    nodes = ancestors_of(network, [constraint.scope])
    product = TreeProduct(nodes, [constraint.scope])
    product.weigh(0, np.where(event, 0, -np.inf))
    entries = []
    for node in sorted(nodes, key=lambda node: len(network.ancestors([node.name]))):
        if not node.table.all():
            tracker.tick("Explaining a zero")
            place = product.places[node.name]
            product.contraction.replace(place, np.ones(node.table.shape))
            needed = (product.family(node.name) > 0) & (node.table == 0)
            product.contraction.replace(place, 1.0 - needed)
            for row, outcome in np.argwhere(needed.reshape(-1, node.width))[: MOST_NAMED + 1].tolist():
                entries.append(Entry(node.name, network.given(node.name, row), node.outcomes[outcome]))
    return entries[::-1]
