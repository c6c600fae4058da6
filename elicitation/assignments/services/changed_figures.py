"""Detects whether a table's numbers have changed since an expert looked at them.

A confirmation says that a table's existing figures are still right. After a rebase those may be other figures, which
the expert has never seen, so the confirmation lapses and is asked again.
"""

from uuid import UUID

import numpy as np

from groundwork.cache import cached
from networks.core.diff import TableDiff, axes_of
from networks.core.network import Network
from networks.core.node import Node
from networks.models import Version
from networks.services.load_version import load


def figures_changed(table: str, seen: UUID | str, now: Version) -> bool:
    """Whether the table with this key differs between the version with the id `seen` and the version `now`."""
    return str(seen) != str(now.pk) and _differs(table, str(seen), now)


@cached(key=lambda table, seen, now: (table, seen, now.pk))
def _differs(table: str, seen: str, now: Version) -> bool:
    """Compare the table in the two versions, ignoring names, titles and the order of parents and outcomes."""
    before, after = load(Version.objects.select_related("network").get(pk=seen)).source, load(now).source
    old, new = before.by_key.get(table), after.by_key.get(table)
    if not (old and new and new.has_table):
        return bool(old) != bool(new)
    if _outcome_sets(before, old) != _outcome_sets(after, new):
        return True
    return not np.array_equal(TableDiff(before, after, new).earlier[0], new.rows)


def _outcome_sets(network: Network, node: Node) -> dict[str, set[str]]:
    return {key: set(outcomes) for key, outcomes in axes_of(network, node).items()}
