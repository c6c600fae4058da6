"""The page that shows an influence diagram's best policy, and asks for the order of its decisions if that is open."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from groundwork.errors import Error
from networks.core.inference import OpenOrder, Rule, expected_utility, solve
from networks.core.inference.diagrams import decisions_of
from networks.core.network import Network
from networks.core.node import Node
from networks.core.saved_cases import findings_in_words
from networks.pages.visits import EVIDENCE, Visit, prefixed, visit_to


@require_safe
def policy(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, shows_proposals=True)
    value = visit.value
    decisions = [value[name] for name in decisions_of(value)]
    context = {"decisions": decisions, "order": visit.order}
    try:
        solution = solve(value, visit.order)
    except OpenOrder as open_order:
        return visit.render("policy", decisions=decisions, order=open_order.decisions, is_open=True)
    except Error as error:
        return visit.render("policy", 200, refusal=str(error), **context)
    policies: list[dict[str, object]] = []
    for name, found in solution.policies.items():
        number = request.GET.get("page") if request.GET.get("decision") == name else 1
        page = Paginator(solution.rules(name), 25).get_page(number)
        observed = [value[observation] for observation in found.observations]
        rules = [_in_labels(rule, value[name], value) for rule in page]
        query = request.GET.copy()
        query["decision"] = name
        paging = {"page": page, "query": query, "anchor": f"decision-{len(policies) + 1}"}
        policies.append({"node": value[name], "observed": observed, "rules": rules, **paging})
    return visit.render("policy", 200, solution=solution, policies=policies, given=_given_findings(visit), **context)


def _given_findings(visit: Visit) -> dict[str, object]:
    """The findings that were set in the graph, and the expected utility that the graph showed for them."""
    if not (evidence := prefixed(visit.request.GET, EVIDENCE)):
        return {}
    try:
        utility = expected_utility(visit.value, evidence, visit.order)
    except Error as error:
        return {"refusal": str(error)}
    return {"findings": findings_in_words(evidence, visit.value), "utility": utility}


def _in_labels(rule: Rule, decision: Node, network: Network) -> dict[str, object]:
    return {
        "given": [network[name].label_of(outcome) for name, outcome in rule.given.items()],
        "choice": decision.label_of(rule.choice),
        "probability": rule.probability,
        "utilities": [(utility, outcome == rule.choice) for outcome, utility in rule.utilities.items()],
    }
