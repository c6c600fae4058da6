"""The analyses of stored versions: which arcs are worth removing, and the consequences of going from one to another."""

from collections.abc import Sequence
from typing import Any

from analysis.core.needless_arcs import ArcWorth, needless_arcs
from analysis.runner import Analysis, are_small
from elicitation.changes.services.lineages import lineages_between
from elicitation.core.comparison.consequences import Consequences, consequences
from elicitation.core.comparison.shifts import is_quick_to_search
from jobs.kinds import Progress
from jobs.models import Job
from networks.core.diff import lineage_between
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.models import Version
from networks.services.load_version import load


def _rank_arcs(network: Network, progress: Progress) -> list[ArcWorth]:
    progress("Working out what removing each arc would lose")
    return needless_arcs(network)


def _compare(before: Network, after: Network, progress: Progress, made: Sequence[Any] = ()) -> Consequences:
    return consequences(before, after, progress, Lineage({(node, key): frozenset(old) for node, key, old in made}))


def _is_quick_to_compare(*networks: Network, **arguments: Any) -> bool:
    return are_small(*networks) and all(map(is_quick_to_search, networks))


NEEDLESS_ARCS = Analysis("rank_arcs", "Ranking the arcs", list[ArcWorth], _rank_arcs)
CONSEQUENCES = Analysis(
    "compare_versions", "Working out the consequences", Consequences, _compare, _is_quick_to_compare
)


def consequences_between(before: Version, after: Version, wait: bool = False) -> Consequences | Job:
    """Run `CONSEQUENCES`, following the splits and merges of the requests that lie between the two versions."""
    lineage = lineage_between(load(before), load(after), lineages_between(before, after))
    made = [[node, key, sorted(old)] for (node, key), old in lineage.made.items()]
    return CONSEQUENCES.run(before, after, wait=wait, made=made)
