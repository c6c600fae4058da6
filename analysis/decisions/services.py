"""The analysis of a stored diagram's decisions."""

from collections.abc import Sequence
from typing import Any

from analysis.core.decisions.support import DecisionSupport, decision_support
from analysis.core.scenarios import usual_order
from analysis.runner import Analysis
from jobs.models import Job
from networks.core.inference.diagrams import decisions_of, is_order_open
from networks.core.network import Network
from networks.core.node import Kind
from networks.core.saved_cases import Case
from networks.models import Version
from networks.services.load_version import load
from networks.services.saved_cases import case_on

# It solves the diagram many times, which stays within 300 ms only for a small one that needs no refit.
QUICK_NODES = 12
QUICK_DECISIONS = 2
QUICK_ENTRIES = 200


def _is_quick(diagram: Network, **arguments: Any) -> bool:
    return (
        not diagram.constraints
        and len(diagram.nodes) <= QUICK_NODES
        and len(decisions_of(diagram)) <= QUICK_DECISIONS
        and all(node.has_table for node in diagram if node.kind is Kind.UTILITY)
        and sum(node.table.size for node in diagram) <= QUICK_ENTRIES
    )


SUPPORT = Analysis("analyse_decisions", "Analysing the decisions", DecisionSupport, decision_support, _is_quick)


def support_for(version: Version, order: Sequence[str] | None = None, wait: bool = False) -> DecisionSupport | Job:
    """The value of information, the switch points and the risk profiles of a version or a proposal."""
    return SUPPORT.run(version, wait=wait, order=list(order) if order else None)


def order_of_cases(version: Version) -> list[str] | None:
    """Where the arcs leave the order of the decisions open, the one that the saved cases have, if they have one."""
    if not is_order_open(load(version)):
        return None
    cases = (case_on(version, saved) for saved in version.network.cases.all())
    return list(usual_order(case for case in cases if isinstance(case, Case))) or None
