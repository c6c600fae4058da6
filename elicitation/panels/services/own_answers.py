"""Works out the network's targets under each expert's own answers, as an analysis of the request's base."""

from typing import Any

from analysis.core.scenarios import DEFAULT_NODES, NO_FINDINGS, default_nodes, usual_order
from analysis.runner import Analysis, are_small
from elicitation.assignments.services.gather_answers import numbers_in
from elicitation.changes.models import ChangeRequest
from elicitation.core.comparison.expert_scenarios import MOST_QUESTIONS, ExpertScenarios, expert_scenarios
from elicitation.core.plan import Plan
from elicitation.panels.services.agreement import agreed
from groundwork.errors import Error
from jobs.kinds import Progress
from jobs.models import Job
from networks.core.network import Network
from networks.core.node import Kind
from networks.services.saved_cases import cases_after
from networks.services.targets import targets_of

MOST_CASES = 10
QUICK_WORK = 1_000
"""The most nodes times networks times scenarios that are done at once. A diagram counts five times."""


def _compute(base: Network, progress: Progress, change: int, **key: Any) -> ExpertScenarios:
    """It reads the answers itself, so that no job stores them. The `key` only tells one state from another."""
    agreement = agreed(request := _request(change))
    plan, network = agreement.plan, agreement.plan.working_copy.network
    cases = cases_after(request.base, network, plan.working_copy.lineage)
    nodes = default_nodes(network, targets_of(request.network, network), cases) or _ends(plan)
    order = usual_order(cases)
    asked = [(case.name, case.evidence, case.order or order) for case in cases if case.evidence][:MOST_CASES]
    answers = {
        str(e.pk): own
        for e in agreement.pool.experts
        if e.weight and (own := numbers_in(agreement.pool.gathered[e.pk]))
    }
    pooled = {**agreement.answers, **agreement.estimates.answers}
    estimates = {str(pk): own.answers for pk, own in agreement.pool.own_estimates.items()}
    return expert_scenarios(plan, answers, pooled, nodes, [(NO_FINDINGS, {}, order), *asked], progress, estimates)


def _ends(plan: Plan) -> list[str]:
    """For a network without targets: the last chance nodes that the asked tables lead to."""
    network = plan.working_copy.network
    below = network.descendants(block.node.name for block in plan.questionnaire.blocks)
    names = [name for name in reversed(network.order) if name in below and network[name].kind is Kind.CHANCE]
    return [name for name in names if set(names).isdisjoint(network.children[name])][:DEFAULT_NODES]


def _is_quick(base: Network, change: int, cases: list[Any], **key: Any) -> bool:
    agreement = agreed(_request(change))
    networks = 1 + len(agreement.pool.experts) * (1 + min(len(agreement.disagreements), MOST_QUESTIONS))
    queries = (1 + min(len(cases), MOST_CASES)) * (5 if base.is_influence_diagram else 1)
    return are_small(base) and not base.constraints and len(base.nodes) * networks * queries <= QUICK_WORK


def _request(pk: int) -> ChangeRequest:
    if not (change := ChangeRequest.objects.select_related("base__network").filter(pk=pk).first()):
        raise Error("The network has been deleted.")
    return change


BY_EXPERT = Analysis("compare_experts", "Comparing the experts", ExpertScenarios, _compute, _is_quick)


def under_own_answers(change: ChangeRequest, wait: bool = False, since: int | None = None) -> ExpertScenarios | Job:
    """The result, in which each expert is the id of their assignment.

    A page that waits for a job gives the request's `inputs` of that time as `since`. Otherwise each new answer would
    start another job, and none might finish while the experts are at work.
    """
    return BY_EXPERT.run(
        change.base,
        wait=wait,
        change=change.pk,
        revision=change.revision,
        inputs=min(since or change.inputs, change.inputs),
        cases=list(change.network.cases.values_list("pk", "revision")),
        targets=change.network.targets,
    )
