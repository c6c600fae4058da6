"""Finds the totals of a set that would give away a few records, once those of other sets are taken from them.

Totals are sums over records. So those of two sets that differ by one record differ by what that record says, and the
same holds for a set and the parts into which it was divided. Each function here gives the keys of the targets for which
that is so, and `WHOLE` if it is so for all totals.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from analysis.core.records.overlap import shared_columns
from analysis.core.records.records import Observed
from analysis.core.records.sequences import Hashed, value_hashes
from analysis.core.validation.curves import FEWEST_RECORDS
from networks.core.network import Network

WHOLE = ""
Sizes = Mapping[str, Sequence[float]]
"""For `WHOLE` and for each column's key, the number of rows and the number of cases that have a value there."""


def given_away(new: Observed, shown: Sequence[Observed], network: Network) -> set[str]:
    """Compares a set with each of those whose totals were `shown`, and with all that have its columns together."""
    alike = [each for each in shown if each.observations.columns.keys() == new.observations.columns.keys()]
    groups = [[each] for each in shown] + [alike] * (len(alike) > 1)
    return {key for others in groups for key, count in _differing(new, others, network) if 0 < count < FEWEST_RECORDS}


def sizes_of(observed: Observed, network: Network) -> Sizes:
    stating = {network[name].key: codes >= 0 for name, codes in observed.observations.columns.items()}
    weights = {
        key: observed.weights[observed.counts & rows] for key, rows in {WHOLE: observed.counts, **stating}.items()
    }
    return {key: [len(each), float(each.sum())] for key, each in weights.items()}


def may_be_given_away(new: Sizes, shown: Sizes) -> set[str]:
    """For a set that is no longer at hand: only a difference in size proves that enough records differ."""
    return {key for key in new.keys() & shown.keys() if abs(np.subtract(new[key], shown[key])).min() < FEWEST_RECORDS}


def _differing(new: Observed, others: Sequence[Observed], network: Network) -> Iterator[tuple[str, float]]:
    """How many records are left, in all and with a value in each column, when the others are taken from a set.

    Several others are each added or taken away as often as leaves the least.
    """
    sets = [new, *others]
    columns = shared_columns(sets, network)
    hashed = [Hashed.of(each, network, columns) for each in sets]
    _, first, kinds = np.unique(
        np.concatenate([each.hashes for each in hashed]), return_index=True, return_inverse=True
    )
    places, shape = (kinds, np.repeat(range(len(sets)), [len(each.hashes) for each in hashed])), (len(first), len(sets))
    weights = np.concatenate([each.weights for each in hashed])
    cases, rows = (csr_array((each, places), shape) for each in (weights, np.ones(len(weights))))
    products = (cases.T @ cases).toarray()
    times = np.linalg.lstsq(products[1:, 1:], products[1:, 0])[0].round() if len(others) > 1 else np.ones(1)
    cases_left, rows_left = (abs(each @ np.append(1, -times)) for each in (cases, rows))
    # A row with a large weight may be one person of a survey, and a row that both sets have may count more in one.
    left = np.minimum(np.ceil(cases_left.round(6)), np.maximum(rows_left, 1))
    yield WHOLE, left.sum()
    for name, alike in columns.items():
        values = [value_hashes(each, network[name], alike)[h.indices] for each, h in zip(sets, hashed, strict=True)]
        yield network[name].key, left[np.concatenate(values)[first] != 0].sum()
