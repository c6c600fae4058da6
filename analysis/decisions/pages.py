"""The page about a diagram's decisions. It asks for their order if that is open."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from analysis.core.decisions.orders import order_like
from analysis.decisions.asking import add_buttons
from analysis.decisions.display import Shown, add_earlier_gains, shown_rule, shown_support
from analysis.decisions.services import order_of_cases, support_for
from groundwork.errors import Error
from jobs.models import Job
from networks.core.inference import OpenOrder, Rule, Solution, expected_utility, solve
from networks.core.inference.diagrams import decisions_of, is_order_open
from networks.core.labels import given_in_labels
from networks.core.saved_cases import case_evidence, findings_in_words
from networks.pages.evidence import evidence_in
from networks.pages.visits import EVIDENCE, Visit, visit_to
from networks.services.load_version import load


@require_safe
def page(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, shows_proposals=True)
    order = visit.order or order_of_cases(visit.version)
    context: dict[str, Any] = {"visit": visit, "network": visit.network, "version": visit.version, "order": order}
    context["decisions"] = [visit.value[name] for name in decisions_of(visit.value)]
    try:
        solution = solve(visit.value, order)
        context |= {
            "solution": solution,
            "policies": _policies(visit, solution),
            "given": _given_findings(visit, order),
        }
        context |= _support(visit, solution, order)
    except OpenOrder as open_order:
        context |= {"order": open_order.decisions, "is_open": True}
    except Error as error:
        context["refusal"] = str(error)
    return render(request, "decisions/page.html", context)


def _policies(visit: Visit, solution: Solution) -> list[Shown]:
    """Each decision's rules, a page at a time."""
    policies: list[Shown] = []
    order = list(solution.policies) if is_order_open(visit.value) else []
    for name, found in solution.policies.items():
        query = visit.request.GET.copy()
        rules = Paginator(solution.rules(name), 25).get_page(query.get("page") if query.get("decision") == name else 1)
        query["decision"] = name
        policies.append(
            {
                "node": visit.value[name],
                "observed": [visit.value[observation] for observation in found.observations],
                "rules": [
                    shown_rule(rule, name, visit.value) | {"saving": _saving(visit, order, name, rule)}
                    for rule in rules
                ],
                "page": rules,
                "query": query,
                "anchor": f"decision-{len(policies) + 1}",
            }
        )
    return policies


def _saving(visit: Visit, order: list[str], decision: str, rule: Rule) -> str:
    """The address of the form for a case that expects this rule's choice, if the visitor may save one."""
    if not visit.may_change or not rule.probability:
        return ""
    diagram = visit.value
    choice, given = given_in_labels(diagram, {decision: rule.choice}), given_in_labels(diagram, rule.given)
    query = {
        "name": f"{choice} given {given}" if given else choice,
        **{EVIDENCE + name: outcome for name, outcome in rule.given.items()},
        "target": decision,
        "outcomes": rule.choice,
        "order": order,
        "version": str(visit.version.number),
    }
    return reverse("networks:case-new", args=[visit.network.pk], query=query)


def _given_findings(visit: Visit, order: list[str] | None) -> Shown:
    """The findings that were set in the graph, and the expected utility that the graph showed for them."""
    if not (evidence := evidence_in(visit.request.GET, visit.value)):
        return {}
    try:
        utility = expected_utility(visit.value, evidence, order)
    except Error as error:
        return {"refusal": str(error)}
    return {"findings": findings_in_words(case_evidence(evidence), visit.value), "utility": utility}


def _support(visit: Visit, solution: Solution, order: list[str] | None) -> Shown:
    if isinstance(found := support_for(visit.version, order), Job):
        return {"job": found}
    support = shown_support(found, list(solution.policies), visit.value)
    if visit.is_engineer:
        add_buttons(visit, [*support["probabilities"], *support["utilities"]])
    return {
        "support": support,
        "has_constraints": bool(visit.value.constraints),
        **_before_proposal(visit, solution, support),
    }


def _before_proposal(visit: Visit, solution: Solution, support: Shown) -> Shown:
    """For a proposal, what its base version had, if that can be solved. Its gains are put into `support`."""
    if visit.version.number or not (base := visit.version.parent):
        return {}
    earlier = load(base)
    order = order_like(earlier, [visit.value[name].key for name in solution.policies])
    try:
        utility = solve(earlier, order).expected_utility
        found = support_for(base, order)
    except Error:
        return {}
    if isinstance(found, Job):
        return {"utility_before": utility, "job_before": found}
    add_earlier_gains(support, found, earlier)
    return {"utility_before": utility}
