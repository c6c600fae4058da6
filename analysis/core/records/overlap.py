"""Finds the records that one set repeats from another, as a file that has grown does.

Records have no identifiers, and in a small network different cases often look alike. So equal records are taken to be
the same cases only where chance cannot explain them: they come in the same order for a long stretch, or the sets
have more nearly the same number of each kind of record than two samples would.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtrc, chdtr, gammaln

from analysis.core.records import corrections
from analysis.core.records.records import Observed
from analysis.core.records.sequences import Hashed, Hashes, value_hashes
from networks.core.lineage import Mask
from networks.core.network import Network
from networks.core.node import Array, Indices

CHANCE = 1e-9
"""Pairs that chance would make less often than this are repeats."""
FEW = 0.01
"""The share of a set that may be at odds with the rest, as corrected records are."""
FEWEST_EXPECTED = 5
"""The cases that a kind of record needs in each set for the chi-squared distribution to hold."""


class Overlap(NamedTuple):
    cases: Array
    """For each record of a set, how many of its cases another set has too."""
    is_certain: bool = True
    """False if some cases are surely repeated, but cannot be told from those that are alike by chance."""

    def share_of(self, observed: Observed) -> float:
        return float(self.cases.sum() / observed.weights[observed.counts].sum()) if self.cases.any() else 0.0


def joined(overlaps: Iterable[Overlap], observed: Observed) -> Overlap:
    """The cases of `observed` that are in any of the overlaps."""
    cases, is_certain = np.zeros(len(observed.rows)), True
    for each in overlaps:
        cases, is_certain = np.maximum(cases, each.cases), is_certain and each.is_certain
    return Overlap(cases, is_certain)


def overlap(new: Observed, old: Observed, network: Network) -> Overlap:
    """The cases of `new` that `old` has too, judged by the columns that they share and the outcomes both tell apart."""
    groups = shared_columns([new, old], network)
    ours, theirs = Hashed.of(new, network, groups), Hashed.of(old, network, groups)

    def columns() -> Iterator[tuple[Hashes, Hashes]]:
        for name, alike in groups.items():
            values, old_values = (value_hashes(each, network[name], alike) for each in (new, old))
            yield values[ours.indices], old_values[theirs.indices]

    cases, is_certain = np.zeros(len(new.rows)), True
    if len(ours.hashes) and len(theirs.hashes):
        cases[ours.indices], is_certain = _repeated(ours, theirs, columns)
    return Overlap(cases, is_certain)


def shared_columns(sets: Sequence[Observed], network: Network) -> dict[str, Mask]:
    """For each column that all the sets have, which pairs of outcomes count as alike, since some value allows both."""
    groups = {}
    for name in set.intersection(*({*each.observations.columns} for each in sets)):
        masks = np.concatenate([each.allowed(network[name])[0][:-1] for each in sets])
        _, labels = connected_components(masks.T @ masks)
        groups[name] = labels[:, None] == labels
    return groups


def _repeated(new: Hashed, old: Hashed, columns: corrections.Columns) -> Overlap:
    length = max(new.telling_length(), old.telling_length())
    in_order = new.covered(length, np.isin(new.stretches(length), old.stretches(length)))
    distinct, which = np.unique(np.concatenate([new.hashes, old.hashes]), return_inverse=True)
    new_kinds, old_kinds = np.split(which, [len(new.hashes)])
    ours, theirs = (
        np.bincount(new_kinds, new.weights, len(distinct)).astype(float),
        np.bincount(old_kinds, old.weights, len(distinct)).astype(float),
    )
    if in_order.any():
        in_order |= corrections.in_place(new, old, length, columns)
    elif min(_chance_of_ties(ours, theirs), chance_of_closeness(ours, theirs)) > CHANCE:
        return Overlap(np.zeros(len(new.hashes)))

    paired = np.minimum(ours, theirs)
    in_any_order = _handed_out(paired, new_kinds, new.weights)
    if all(np.count_nonzero(each) >= (1 - FEW) * np.ceil(each).sum() for each in (ours, theirs)):
        return Overlap(np.where(in_order | corrections.anywhere(new, old, columns), new.weights, in_any_order))
    if in_order.any():
        return Overlap(new.weights * in_order)
    return Overlap(in_any_order, bool(paired.sum() >= (1 - FEW) * min(ours.sum(), theirs.sum())))


def _chance_of_ties(ours: Array, theirs: Array) -> float:
    """How often two independent samples would have equal counts for so many kinds of record.

    Given a kind's total, its cases would fall into the two samples as coins do, in proportion to the samples' sizes.
    """
    ours, theirs = np.ceil(ours), np.ceil(theirs)
    share, totals = ours.sum() / (ours.sum() + theirs.sum()), ours + theirs
    if not (ties := np.count_nonzero(ours == theirs)):
        return 1.0
    halves = totals[totals % 2 == 0] / 2
    chances = np.exp(gammaln(2 * halves + 1) - 2 * gammaln(halves + 1) + halves * np.log(share * (1 - share)))
    return float(bdtrc(ties - 1, len(halves), chances.mean()))


def chance_of_closeness(ours: Array, theirs: Array) -> float:
    """How often two independent samples would have shares so alike: the lower tail of the test of homogeneity.

    Each difference is taken as half a case larger, since whole counts are equal more often than the test supposes.
    """
    totals = ours + theirs
    is_common = totals * min(ours.sum(), theirs.sum()) >= FEWEST_EXPECTED * totals.sum()
    ours, totals = ours[is_common], totals[is_common]
    if len(totals) < 2 or not 0 < (share := ours.sum() / totals.sum()) < 1:
        return 1.0
    squares = (abs(ours - share * totals) + 0.5) ** 2 / (totals * share * (1 - share))
    return float(chdtr(len(totals) - 1, squares.sum()))


def _handed_out(cases: Array, kinds: Indices, weights: Array) -> Array:
    """Gives each kind's `cases` to its first records, each of which takes up to its weight."""
    order = np.argsort(kinds, kind="stable")
    earlier = weights[order].cumsum() - weights[order]
    earlier -= earlier[np.searchsorted(kinds[order], kinds[order])]
    given = np.empty(len(kinds))
    given[order] = np.clip(cases[kinds[order]] - earlier, 0, weights[order])
    return np.where(np.isclose(given, weights), weights, given)
