"""The page that shows, for a target and evidence, which entries matter most and which observations would tell most.

The whole question is in the address, so it can be reloaded and passed on.
"""

import json
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from analysis.asked_rows import requests_asking
from analysis.core.curves import unobserved_target
from analysis.core.table_tornado import TableTornado
from analysis.core.tornado import Tornado
from elicitation.sensitivity.pages.charts import drawn_tables, telling_nodes, tornado_chart
from elicitation.sensitivity.services.analyses import INFORMATION, table_tornado_on, tornado_on
from elicitation.sensitivity.services.asking_again import reason_for_asking, reassessing
from groundwork.errors import Error
from groundwork.forms import Serial, cleaned
from groundwork.wording import counted
from jobs.models import Job
from networks.core.absence import outcome_of_interest
from networks.core.inference.diagrams import decisions_of, is_order_open
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.rules.statement import statement_of
from networks.core.saved_cases import case_evidence, findings_in_words
from networks.core.targets import target_in
from networks.pages.case_fields import question_of
from networks.pages.evidence import evidence_in
from networks.pages.visits import EVIDENCE, Visit, prefixed, visit_to
from networks.services.saved_cases import case_in, case_on
from networks.services.targets import targets_of

SPREADS: dict[str, tuple[str, dict[str, Any]]] = {
    "odds-2": ("Half to twice the odds", {"odds": 2}),
    "odds-5": ("A fifth to five times the odds", {"odds": 5}),
    "points-5": ("5 percentage points either way", {"odds": 1, "margin": 0.05}),
    "points-10": ("10 percentage points either way", {"odds": 1, "margin": 0.1}),
}
"""The ranges on offer for entries that have none from an expert. The first is the default."""
BARS = {"rows": "Rows", "tables": "Whole tables"}
LISTED_CASES = 50


class WhichCase(forms.Form):
    case = Serial()


@require_safe
def show_sensitivity(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, shows_proposals=True)
    value, asked = visit.value, request.GET
    if "case" in asked:
        return _start_from_case(visit)
    evidence, targets = evidence_in(asked, value), targets_of(visit.network, value)
    name = asked.get("target") or next((target for target in targets if target not in evidence), "")
    decisions = decisions_of(value) if value.is_influence_diagram and is_order_open(value) else []
    order = (
        list(dict.fromkeys([*filter(decisions.__contains__, asked.getlist("order")), *decisions]))
        if decisions
        else None
    )
    spread = asked["spread"] if asked.get("spread") in SPREADS else next(iter(SPREADS))
    bars = asked["bars"] if asked.get("bars") in BARS else next(iter(BARS))
    findings, nodes = _finding_rows(value, asked), sorted(value.source, key=lambda node: node.label.lower())
    taken = {name, *(finding["name"] for finding in findings)}
    context = {
        "visit": visit,
        "network": visit.network,
        "version": visit.version,
        "target": value.source.nodes.get(name),
        "is_target": name in targets,
        "targets": [value[target] for target in targets],
        "candidates": [node for node in nodes if node.kind is Kind.CHANCE],
        "observable": [node for node in nodes if node.outcomes and node.name not in taken],
        "findings": findings,
        "decisions": [value[decision] for decision in decisions],
        "order": order,
        "spreads": [(key, words, key == spread) for key, (words, _) in SPREADS.items()],
        "bars": [(key, words, key == bars) for key, words in BARS.items()],
        "cases": visit.network.cases.only("name", "network")[:LISTED_CASES],
        "has_constraints": bool(value.constraints),
    }
    try:
        if name:
            target = target_in(value, name)
            outcome = asked["outcome"] if asked.get("outcome") in target.outcomes else outcome_of_interest(target)
            context |= {"outcomes": _choices(target, outcome), "outcome": target.label_of(outcome)}
            context["why"] = reason_for_asking(target, outcome)
            question: dict[str, Any] = {
                "node": unobserved_target(value, name, evidence).name,
                "evidence": evidence,
                "order": order,
            }
            varied: dict[str, Any] = question | SPREADS[spread][1] | {"outcome": outcome}
            if bars == "tables":
                context["found"] = _tables(visit, table_tornado_on(visit.version, **varied))
            else:
                context["found"] = _entries(visit, tornado_on(visit.version, **varied))
            context["observations"] = _observations(visit, question)
    except Error as error:
        context["refusal"] = str(error)
    return render(request, "sensitivity/page.html", context)


def _start_from_case(visit: Visit) -> HttpResponse:
    """Goes to the address that has a saved case's findings and, unless that is a decision, its target."""
    query = visit.request.GET.copy()
    case = case_on(visit.version, case_in(visit.network, cleaned(WhichCase(query))["case"]))
    del query["case"]
    if isinstance(case, Error):
        messages.error(visit.request, str(case))
    else:
        for name, values in question_of(case, visit.value).lists():
            query.setlist(name, values)
        if visit.value[case.target].kind is Kind.CHANCE:
            query["target"], query["outcome"] = case.target, case.outcomes[0]
    return redirect(f"{visit.request.path}?{query.urlencode()}")


def _entries(visit: Visit, found: Tornado | Job) -> dict[str, Any]:
    """The tornado with its links and buttons, or the job that is working it out."""
    if isinstance(found, Job):
        return {"job": found}
    chart = tornado_chart(visit.value, found)
    shown = {"noun": "entry", "plural": "entries", "untried": found.untried, **vars(chart)}
    for drawn in chart.bars if visit.version.number else ():
        query = {"node": drawn.bar.node, "row": drawn.entry.row, "version": visit.version.number}
        drawn.link = reverse("history:entry", args=[visit.network.pk], query=query)
    if not visit.may_change:
        return shown
    numbers = requests_asking(visit.version, [(bar.node, bar.given) for bar in found.bars])
    for drawn, number in zip(chart.bars, numbers, strict=True):
        drawn.operations, drawn.request = json.dumps(reassessing([drawn.bar])), number
        drawn.rule_form = _rule_form(visit, drawn.entry.node)
    doubtful = [drawn.bar for drawn in chart.bars if drawn.bar in found.doubtful and not drawn.request]
    return {
        **shown,
        "doubtful": counted(len(doubtful), "row") if doubtful else "",
        "operations": json.dumps(reassessing(doubtful)),
    }


def _tables(visit: Visit, found: TableTornado | Job) -> dict[str, Any]:
    """The same for whole tables."""
    if isinstance(found, Job):
        return {"job": found}
    centre, bars = drawn_tables(visit.value, found)
    if visit.may_change:
        numbers = requests_asking(visit.version, [(bar.node, {}) for bar in found.bars])
        for drawn, number in zip(bars, numbers, strict=True):
            drawn.operations, drawn.request = json.dumps([{"op": "reassess", "node": drawn.bar.node}]), number
            drawn.rule_form = _rule_form(visit, drawn.node)
    return {**vars(found), "noun": "table", "plural": "tables", "centre": centre, "bars": bars}


def _rule_form(visit: Visit, node: Node) -> str:
    if not statement_of(node, [visit.value.source[name] for name in node.parents]):
        return ""
    return reverse("changes:new", args=[visit.network.pk], query={"op": "set_rule", "node": node.name})


def _observations(visit: Visit, question: dict[str, Any]) -> dict[str, Any]:
    """The ranking, its job, or its refusal. It needs every table, so it can be refused where the tornado is not."""
    try:
        found = INFORMATION.run(visit.version, **question)
    except Error as error:
        return {"refusal": str(error)}
    if isinstance(found, Job):
        return {"job": found}
    return {"entropy": found.entropy, "nodes": telling_nodes(visit.value, found)}


def _finding_rows(network: Network, asked: QueryDict) -> list[dict[str, Any]]:
    """A row for each finding, and for the node that is being added. One outcome is a choice, and anything else text."""
    rows, stated, evidence = [], prefixed(asked, EVIDENCE), case_evidence(evidence_in(asked, network))
    for name in filter(None, dict.fromkeys([*stated, asked.get("add", "")])):
        node, texts, without = network.source.nodes.get(name), stated.get(name, ()), asked.copy()
        for key in (EVIDENCE + name, "add"):
            without.pop(key, None)
        row: dict[str, Any] = {"name": name, "label": node.label if node else name, "without": without.urlencode()}
        if node and (not texts or (len(texts) == 1 and texts[0] in node.outcomes)):
            row["choices"] = _choices(node, *texts)
        else:
            try:
                row |= {"texts": texts, "words": findings_in_words({name: evidence.get(name, ())}, network)[0]}
            except Error:  # The page says what is wrong with it, and it can still be removed.
                row |= {"texts": texts, "words": f"{name} = {', '.join(texts)}"}
        rows.append(row)
    return rows


def _choices(node: Node, chosen: str = "") -> list[tuple[str, str, bool]]:
    return [(name, label, name == chosen) for name, label in zip(node.outcomes, node.outcome_labels, strict=True)]
