"""The page on which a change request is tried: the evidence is in its address, and it shows before and after."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.services.access import signed_in_user
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.lifecycle import change_for
from elicitation.workbench.pages.trial_cards import Card, address, utility_change
from elicitation.workbench.services.try_change import Candidate, candidate_of
from groundwork.errors import Error
from groundwork.paging import requested_page
from jobs.models import Job
from networks.core.inference.diagrams import decisions_of, is_order_open
from networks.core.network import Network
from networks.core.node import Node
from networks.pages.case_fields import question_of
from networks.pages.evidence import evidence_in, likelihood_texts
from networks.pages.node_fields import node_called, suggestions
from networks.pages.visits import EVIDENCE, prefixed
from networks.services.saved_cases import cases_after

CARDS = 24
MOST_CASES = 30
TYPED = ("about", "weight", "measured")
"""The fields of the forms in which a finding is typed. They are turned into the address's own form at once."""


@require_safe
def show(request: HttpRequest, network_id: UUID, number: int) -> HttpResponse:
    change = change_for(signed_in_user(request), network_id, number)
    context: dict[str, Any] = {"network": change.network, "change": change}
    try:
        if isinstance(candidate := candidate_of(change), Job):
            return render(request, "workbench/trial.html", context | {"job": candidate})
        if "about" in request.GET:
            return redirect(request.path + _with_typed_finding(request.GET, candidate))
        context |= _trial(request, change, candidate)
    except Error as error:
        findings = [(name, address(request.GET, {EVIDENCE + name: ()})) for name in prefixed(request.GET, EVIDENCE)]
        context |= {"refusal": error, "findings": findings}
    return render(request, "workbench/trial.html", context)


def _with_typed_finding(query: QueryDict, candidate: Candidate) -> str:
    name, weights = query.get("about", ""), query.getlist("weight")
    node = candidate.after.nodes.get(name) or candidate.before[name]
    if "measured" in query:
        texts = [f"{query['measured']} "]  # The space keeps it from being read as an outcome's name.
    elif len(weights) == node.width:
        texts = likelihood_texts(node, dict(zip(node.outcomes, weights, strict=False)))
    else:
        raise Error(f'The outcomes of "{node.label}" have changed. Set its likelihood again.')
    old = candidate.before.by_key.get(node.key, node)
    stale = [*TYPED, "node", *([] if old.name in candidate.after else [EVIDENCE + old.name])]
    return address(query, {**dict.fromkeys(stale, ()), EVIDENCE + name: texts})


def _trial(request: HttpRequest, change: ChangeRequest, candidate: Candidate) -> dict[str, Any]:
    query, before, after = request.GET, candidate.before, candidate.after
    trial = candidate.tried_on(evidence_in(query, after, before), query.getlist("order") or None, lazily=True)
    opened, no_node = "", ""
    if text := query.get("node"):
        try:
            opened = text if text in before else node_called(after.source, text).name
        except Error as error:
            no_node = str(error)
    named = {opened, *(key.removeprefix(EVIDENCE) for key in query if key.startswith(EVIDENCE))}
    cards = (Card(node, trial, candidate, query) for node in trial.nodes if {node.earlier, node.later} & named)
    beside = [card for card in cards if card.has_finding or card.is_called(opened)]
    beside.sort(key=lambda card: (not card.is_called(opened), card.node.label))
    set_apart = {card.compared for card in beside}
    page = requested_page(request, [node for node in trial.nodes if node not in set_apart], CARDS)
    trial.answer([*set_apart, *page])
    return {
        "trial": trial,
        "sides": [("Before", trial.before), ("After", trial.after)],
        "provisional": [after[name] for name in trial.after.provisional if name in after.source],
        "utility_change": utility_change(trial.before.expected_utility, trial.after.expected_utility),
        "beside": beside,
        "no_node": no_node,
        "has_findings": any(card.has_finding for card in beside),
        "page": page,
        "cards": [Card(node, trial, candidate, query) for node in page],
        "moved": sum(bool(node.distance) for node in trial.nodes),
        "compared": sum(node.distance is not None for node in trial.nodes),
        "nodes": suggestions(after.source),
        "cases": _cases(change, candidate),
        "decisions": _decisions_to_order(after) or _decisions_to_order(before),
        "order": query.getlist("order"),
    }


def _cases(change: ChangeRequest, candidate: Candidate) -> list[tuple[str, str]]:
    """The name of each saved case, and the link that tries its findings."""
    cases = cases_after(change.base, candidate.after, candidate.lineage)[:MOST_CASES]
    return [(case.name, address(question_of(case, candidate.after), {"node": [case.target]})) for case in cases]


def _decisions_to_order(network: Network) -> list[Node]:
    is_open = network.is_influence_diagram and is_order_open(network)
    return [network[name] for name in decisions_of(network)] if is_open else []
