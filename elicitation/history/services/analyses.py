"""The analyses of stored versions: which arcs are worth removing, and the consequences of going from one to another."""

from analysis.core.needless_arcs import ArcWorth, needless_arcs
from analysis.runner import Analysis
from elicitation.core.comparison.consequences import Consequences, consequences
from jobs.kinds import Progress
from networks.core.network import Network


def _rank_arcs(network: Network, progress: Progress) -> list[ArcWorth]:
    progress("Working out what removing each arc would lose")
    return needless_arcs(network)


NEEDLESS_ARCS = Analysis("rank_arcs", "Ranking the arcs", list[ArcWorth], _rank_arcs)
CONSEQUENCES = Analysis("compare_versions", "Working out the consequences", Consequences, consequences)
