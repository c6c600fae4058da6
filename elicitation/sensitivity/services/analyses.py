"""The analyses of sensitivity on a stored version or proposal. Each gives its result, or the job to wait for."""

from collections.abc import Sequence
from typing import Any

from analysis.core.information import Information, information
from analysis.core.mending import Mend, mends
from analysis.core.steepest_entries import EntrySensitivity, steepest_entries
from analysis.core.table_tornado import TableTornado, table_tornado
from analysis.core.tornado import Tornado, tornado
from analysis.core.variation import tried_tables
from analysis.runner import Analysis, are_small
from elicitation.sensitivity.services.expert_ranges import ranges_on
from groundwork.errors import Error
from groundwork.shapes import Json
from jobs.kinds import Progress
from jobs.models import Job
from networks.core.case_json import case_from_json, case_to_json
from networks.core.inference import Evidence
from networks.core.inference.batches import query_entries
from networks.core.network import DEFAULT_METHOD, Network
from networks.core.node import Kind
from networks.core.saved_cases import Case
from networks.models import SavedCase, Version
from networks.services.saved_cases import case_on

QUICK_ENTRIES = 40_000_000
"""Inference on this many entries of arrays takes well under 300 ms."""
NODE_ENTRIES = 3_000
"""What each node adds to a query, as the entries that could be computed in the same time."""
QUICK_SOLUTIONS = 60
QUICK_REFITS = 80
"""By the default method, of one constraint each."""


def _are_quick(network: Network, queries: int) -> bool:
    """Whether this many queries take too little time to be worth a job."""
    if network.is_influence_diagram:  # Each query solves it, and so may each entry of 0.
        zeros = sum(int((node.table == 0).sum()) for node in network if node.kind is Kind.CHANCE)
        return are_small(network) and queries + 2 * zeros <= QUICK_SOLUTIONS
    if not network.inference_plan and not are_small(network):  # Planning alone may take long.
        return False
    return queries * (query_entries(network) + NODE_ENTRIES * len(network.nodes)) <= QUICK_ENTRIES


def _steepest(network: Network, progress: Progress, **question: Any) -> list[EntrySensitivity]:
    progress("Working out the derivatives")
    return steepest_entries(network, progress=progress, **question)


def _tornado(network: Network, progress: Progress, **question: Any) -> Tornado:
    progress("Moving each entry over its range")
    return tornado(network, progress=progress, **question)


def _table_tornado(network: Network, progress: Progress, **question: Any) -> TableTornado:
    progress("Moving each table over its ranges")
    return table_tornado(network, progress=progress, **question)


def _information(network: Network, progress: Progress, **question: Any) -> Information:
    progress("Working out what each observation would tell")
    return information(network, **question)


def _mends(network: Network, progress: Progress, case: Json, others: Sequence[Json], limit: int) -> list[Mend]:
    return mends(network, case_from_json(case), list(map(case_from_json, others)), limit, progress)


def _is_ranking_quick(network: Network, **question: Any) -> bool:
    return _is_tornado_quick(network, **question) if network.constraints else _are_quick(network, 4)


def _is_tornado_quick(network: Network, node: str, evidence: Evidence | None = None, **question: Any) -> bool:
    trials = 2 * sum(network[name].table.size for name in tried_tables(network, node, evidence))
    if network.constraints and (network.method != DEFAULT_METHOD or trials * len(network.constraints) > QUICK_REFITS):
        return False
    return _are_quick(network, 4 + trials)


def _is_information_quick(network: Network, node: str, **question: Any) -> bool:
    return _are_quick(network, 1 + network[node].width)


def _is_mending_quick(network: Network, others: Sequence[Json], limit: int, **case: Any) -> bool:
    return not network.constraints and _are_quick(network, 4 + (limit + 1) * (len(others) + 1))


STEEPEST = Analysis("sensitivity", "Ranking the entries", list[EntrySensitivity], _steepest, _is_ranking_quick)
TORNADO = Analysis("tornado", "Finding the entries that matter", Tornado, _tornado, _is_tornado_quick)
TABLE_TORNADO = Analysis(
    "table_tornado", "Finding the tables that matter", TableTornado, _table_tornado, _is_tornado_quick
)
INFORMATION = Analysis(
    "mutual_information", "Ranking the observations", Information, _information, _is_information_quick
)
MENDS = Analysis("mend_case", "Looking for changes that pass the case", list[Mend], _mends, _is_mending_quick)


def tornado_on(version: Version, *, wait: bool = False, **question: Any) -> Tornado | Job:
    """Run `TORNADO` over the experts' ranges. `question` has the `node`, the `outcome` and its other arguments."""
    return TORNADO.run(version, wait=wait, ranges=ranges_on(version), **question)


def table_tornado_on(version: Version, *, wait: bool = False, **question: Any) -> TableTornado | Job:
    """The same for `TABLE_TORNADO`."""
    return TABLE_TORNADO.run(version, wait=wait, ranges=ranges_on(version), **question)


def mends_on(version: Version, saved: SavedCase, limit: int = 5, wait: bool = False) -> list[Mend] | Job:
    """Run `MENDS` for a saved case, with the network's other cases as those that a change might break."""
    if isinstance(case := case_on(version, saved), Error):
        raise case
    others = (case_on(version, other) for other in version.network.cases.exclude(pk=saved.pk))
    listed = [case_to_json(other) for other in others if isinstance(other, Case)]
    return MENDS.run(version, wait=wait, case=case_to_json(case), others=listed, limit=limit)
