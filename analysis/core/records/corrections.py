"""Finds the records of a set that are corrections of records in an earlier set, which it otherwise repeats.

A correction is a record that is new, and is nearly the same as one that is gone. That alone can be chance, so it must
also stand in the other's place, or else no two records of the earlier set may be as nearly the same.
"""

from collections.abc import Callable, Iterable

import numpy as np

from analysis.core.records.sequences import Hashed, Hashes, has_twins
from networks.core.lineage import Mask

Columns = Callable[[], Iterable[tuple[Hashes, Hashes]]]
"""Gives each shared column's values in the new and in the old records, one column at a time to save memory."""
MOST_CORRECTED = 0.25
"""The share of a record's values that a correction in place may change. It may always change one."""


def in_place(new: Hashed, old: Hashed, length: int, columns: Columns) -> Mask:
    """The new records that stand where nearly the same old ones stood, beside stretches of `length` that both have."""
    _, starts, old_starts = np.intersect1d(new.stretches(length), old.stretches(length), return_indices=True)
    order = np.argsort(old_starts)
    shifts, old_starts = (starts - old_starts)[order], old_starts[order]
    # Each gap in the old records, with how far the stretches before and after it have moved.
    firsts, ends = np.r_[0, old_starts + length], np.r_[old_starts, len(old.hashes)]
    before, after = np.r_[shifts[0], shifts], np.r_[shifts, shifts[-1]]
    # Only one stretch holds a gap at either end in place, and a long one is of records that were dropped.
    is_loose = ((firsts == 0) | (ends == len(old.hashes))) & (ends - firsts > length)
    gaps = np.flatnonzero((firsts < ends) & (before == after) & ~is_loose)
    pairs = [(at + before[gap], at) for gap in gaps for at in range(firsts[gap], ends[gap])]
    found = np.zeros(len(new.hashes), bool)
    if pairs := [pair for pair in pairs if 0 <= pair[0] < len(found)]:
        ours, theirs = np.transpose(pairs)
        differs = np.array([values[ours] != old_values[theirs] for values, old_values in columns()])
        found[ours] = differs.sum(axis=0) <= max(1, MOST_CORRECTED * len(differs))
    return found


def anywhere(new: Hashed, old: Hashed, columns: Columns) -> Mask:
    """The new records that differ in one value from an old one that is gone, if no two old ones are that close."""
    is_fresh, is_gone = ~np.isin(new.hashes, old.hashes), ~np.isin(old.hashes, new.hashes)
    found = np.zeros(len(new.hashes), bool)
    for values, old_values in columns() if is_fresh.any() and is_gone.any() else ():
        if has_twins(others := old.hashes - old_values):
            return np.zeros_like(found)
        found |= is_fresh & np.isin(new.hashes - values, others[is_gone])
    return found
