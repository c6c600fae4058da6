"""Ranks a network's arcs by how little would be lost in removing each, for the numbers that it would save.

Reid, Parnell and Morlan end by saying that needless arcs cost more than any special case saves: each parent
multiplies the rows of a table, and so the questions of every later change to it. Removing an arc averages the
child's rows over the parent, and the I-divergence of that is their mutual information given the other parents.
"""

from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import rel_entr

from networks.core.inference import families, refuse_fillers
from networks.core.network import Network
from networks.core.node import Kind

NEGLIGIBLE_BITS = 1e-12


@dataclass(frozen=True)
class ArcWorth:
    """What removing one arc would save, and what it would lose."""

    parent: str
    child: str
    numbers_saved: int
    i_divergence: float
    """In bits."""
    largest_change: float
    """The most that an entry of a row that can occur would move. A rare row adds little to the divergence."""


def needless_arcs(network: Network) -> list[ArcWorth]:
    """The source's arcs into chance nodes that no decision influences, the least divergence for each number first."""
    source = network.source
    decided = source.descendants(node.name for node in source if node.kind is not Kind.CHANCE)
    plain = source.with_nodes([], without=decided) if decided else source
    children = [node.name for node in plain if node.parents]
    refuse_fillers(plain, children)
    arcs = []
    for name, family in families(plain, children).items():
        child, reach = plain[name], family.sum(axis=-1, keepdims=True)
        for axis, parent in enumerate(child.parents):
            total = reach.sum(axis, keepdims=True)
            average = family.sum(axis, keepdims=True) / np.where(total > 0, total, 1)
            bits = float(rel_entr(family, reach * average).sum()) / log(2)
            saved = (reach.size - total.size) * (child.width - 1)
            change = float((abs(child.table - average) * (reach > 0)).max())
            # An arc that is idle in the source may be there for the fit, to carry a constraint.
            if np.ptp(child.table, axis).any() or not network.is_fitted(network[name]):
                arcs.append(ArcWorth(parent, name, saved, bits if bits > NEGLIGIBLE_BITS else 0.0, change))
    arcs = [arc for arc in arcs if arc.numbers_saved]
    return sorted(arcs, key=lambda arc: (arc.i_divergence / arc.numbers_saved, -arc.numbers_saved))
