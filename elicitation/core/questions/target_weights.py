"""Weighs the rows of tables by how far they could move a network's targets, for ordering the questions.

A row's effect is how far a target's distribution moves, to first order, if the row goes all the way to one outcome.
That is judged with fillers in the rows that are still open, and uniform rows hide the effect of all that lies before
them. So a row of a table that is linked to a target also keeps a little of the weight that its probability gives it.
The rows that cannot move any target come last, the likeliest first.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil

import numpy as np

from analysis.core.derivatives import lines
from analysis.core.entries import cut
from groundwork.errors import Error
from networks.core.inference import Evidence, with_random_decisions
from networks.core.inference.evidence import masks_of
from networks.core.network import Network
from networks.core.node import Array, Indices, Kind

LINKED, UNLINKED = 0.01, 1e-15
"""The share of its probability that a row weighs beyond its effect."""
MOST_GROUPS = 8
"""A target with more outcomes is judged in this many groups of neighbours, since each costs a pass."""
MOST_PAIRS = 60
"""Of a target and a case. Where there would be more, the cases are thinned out evenly."""


def target_weights(
    network: Network, targets: Sequence[str], cases: Sequence[Evidence], reach: Mapping[str, Array]
) -> dict[str, Array]:
    """The weight of each row of the tables in `reach`: its greatest for any target, in the prior or any case."""
    plain, weights = with_random_decisions(network), {name: UNLINKED * rows for name, rows in reach.items()}
    # Decisions are random here, so what their policies are made from would otherwise seem not to matter.
    if any(network[name].kind is Kind.DECISION for name in network.ancestors(targets)):
        for name in network.ancestors(node.name for node in network if node.kind is Kind.UTILITY) & reach.keys():
            weights[name] = LINKED * reach[name]
    stride = max(1, ceil(len(targets) * len(cases) / MOST_PAIRS))
    for target in targets:
        for evidence in [{}, *cases[::stride]]:
            with suppress(Error):  # The case cannot occur, or is too large to work out.
                for name, rows, effects in _effects(plain, target, evidence, reach):
                    weights[name][rows] = np.maximum(weights[name][rows], effects + LINKED * reach[name][rows])
    return weights


def _effects(
    network: Network, target: str, evidence: Evidence, tables: Mapping[str, Array]
) -> list[tuple[str, Indices, Array]]:
    """For each of the tables that is linked to the target, the rows that could move it, and their effects."""
    findings, width = masks_of(network, evidence), network[target].width
    if np.count_nonzero(findings.get(target, ())) == 1:
        return []
    count = min(width, MOST_GROUPS)
    found = lines(network, findings, [target], np.eye(count)[:, np.arange(width) * count // width], tables)
    entries = found.entries
    derivatives = found.slopes - found.totals[:, None] * found.evidence_slopes
    moves = abs(derivatives).sum(axis=0) / 2 * (1 - entries.values)
    effects = []
    for name, place in entries.places.items():
        node = network[name]
        rows = np.ravel(cut(node, np.arange(len(node.rows)).reshape(node.table.shape[:-1]), entries.fixed))
        effects.append((name, rows, moves[place].reshape(-1, node.width).max(axis=1)))
    return effects
