"""The entries that a fit moved furthest, which is where a reviewer would see a distorted table."""

from typing import Any

import numpy as np

from networks.core.folding import fold
from networks.core.network import Network

LISTED = 10


def largest_changes(network: Network) -> list[dict[str, Any]]:
    """The rows that differ most from the source, largest first, each by the entry that moved furthest."""
    found = []
    for old in fold(network.source):
        if (new := network[old.name]) is not old:
            changes = abs(new.rows - old.rows).round(12)
            rows = np.argsort(-changes.max(axis=1), kind="stable")[:LISTED].tolist()
            found += [(-changes[row].max(), old.name, row, changes[row].argmax(), old, new) for row in rows]
    return [
        {
            "node": name,
            "given": network.given(name, row),
            "outcome": old.outcomes[column],
            "before": old.rows.item(row, column),
            "after": new.rows.item(row, column),
        }
        for change, name, row, column, old, new in sorted(found)[:LISTED]
        if change
    ]
