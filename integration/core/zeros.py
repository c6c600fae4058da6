"""Every method multiplies, so none can give weight to what the source rules out. Say which entries rule it out."""

from collections.abc import Sequence

import numpy as np

from groundwork.wording import assignments, counted, listed, row_name
from integration.core.clash import Cell, Clash, Detail, Entry, Row
from integration.core.product import TreeProduct, ancestors_of
from integration.core.progress import Watch
from integration.core.result import measure
from networks.core.network import Network
from networks.core.targets import TOLERANCE, Target

MOST_NAMED = 100


def refuse_zeros(network: Network, targets: Sequence[Target], watch: Watch) -> None:
    for target, marginal in zip(targets, measure(network, targets), strict=True):
        masses = target.masses(marginal)
        if (rows := np.flatnonzero(masses.sum(axis=1) == 0)).size:
            raise _impossible_rows(network, target, rows.tolist(), watch)
        wanted = np.where(masses == 0, target.wanted, 0).ravel()
        if (cells := np.flatnonzero(wanted > TOLERANCE)).size:
            raise _impossible_cells(network, target, sorted(cells.tolist(), key=lambda cell: -wanted[cell]), watch)


def _impossible_cells(network: Network, target: Target, indices: list[int], watch: Watch) -> Clash:
    cells = [Cell(target.name, target.cell(i), float(target.wanted.flat[i]), 0.0) for i in indices[:MOST_NAMED]]
    entries = _ruling_out(network, target, target.cell_of == indices[0], watch)
    more = f" The same goes for {counted(len(indices) - 1, 'more cell')}." if len(indices) > 1 else ""
    return Clash.of(
        f'"{target.name}" gives {assignments(cells[0].outcomes)} a probability of {cells[0].stated:.6g}, but '
        f"{_because(entries)}.{more} No fit can repair a zero: reassess the table, or change the constraint.",
        [target.name],
        Detail("impossible cell", cells[0].stated, cells, entries=entries[:MOST_NAMED]),
    )


def _impossible_rows(network: Network, target: Target, indices: list[int], watch: Watch) -> Clash:
    rows = [Row(target.name, target.row(i)) for i in indices[:MOST_NAMED]]
    entries = _ruling_out(network, target, target.cell_of // target.wanted.shape[1] == indices[0], watch)
    what = f"states a row for {assignments(rows[0].given)}" if rows[0].given else "holds only within its groups"
    return Clash.of(
        f'"{target.name}" {what}, but {_because(entries)}. Leave the row free, or reassess the table.',
        [target.name],
        Detail("impossible row", rows=rows, entries=entries[:MOST_NAMED]),
    )


def _because(entries: Sequence[Entry]) -> str:
    places = listed((f'"{e.outcome}" of {row_name(e.node, e.given)}' for e in entries), most=4)
    return f"the network rules that out, since its tables have a zero for {places}"


def _ruling_out(network: Network, target: Target, event: np.ndarray, watch: Watch) -> list[Entry]:
    """Zeros that make the event impossible, and none of which can be spared.

    Each table in turn, the farthest first, gives up all its zeros but those that the event could otherwise use.
    """
    nodes = ancestors_of(network, [target.scope])
    product = TreeProduct(nodes, [target.scope])
    product.weigh(0, np.where(event, 0, -np.inf))
    entries = []
    for node in sorted(nodes, key=lambda node: len(network.ancestors([node.name]))):
        if not node.table.all():
            watch.tick("Explaining a zero")
            place = product.places[node.name]
            product.contraction.replace(place, np.ones(node.table.shape))
            needed = (product.family(node.name) > 0) & (node.table == 0)
            product.contraction.replace(place, 1.0 - needed)
            for row, outcome in np.argwhere(needed.reshape(-1, node.width))[: MOST_NAMED + 1].tolist():
                entries.append(Entry(node.name, network.given(node.name, row), node.outcomes[outcome]))
    return entries[::-1]
