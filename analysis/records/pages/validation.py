"""The page that validates a version against a set of records, the download of its scores, and its part of a review."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from analysis.records.models import RecordSet
from analysis.records.services import downloads, record_sets, scores
from analysis.records.services.comparison import compare_scores
from groundwork.downloads import download
from groundwork.errors import Error
from jobs.models import Job
from networks.models import Role
from networks.pages.files import requested_job
from networks.pages.visits import Visit, visit_to
from networks.services.load_version import load


@require_safe
@never_cache
def detail(request: HttpRequest, network_id: UUID, id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, shows_proposals=True)
    network, found = visit.network, record_sets.set_in(visit.network, id)
    possible, latest = record_sets.possible_targets(found.nodes, visit.value), load(network.latest)
    usual = record_sets.targets_for(network, found.nodes, found.targets, visit.value)
    # A target that this version lacks, as after following a link to another version, gives way to the usual one.
    shown = [node for node in possible if node.name == request.GET.get("target")] or usual[:1]
    context = {"visit": visit, "network": network, "version": visit.version, "set": found, "targets": possible}
    context |= {"target": shown[0] if shown else None, **_scores(visit, found, [node.name for node in shown])}
    context["choosing"] = record_sets.choosing_node_of(found, visit.value)
    context["is_repeat"] = found.digest in visit.value.learned_from
    if visit.is_engineer:
        context |= {
            "writing": requested_job(request, network, downloads.WRITE),
            "possible": record_sets.possible_targets(found.nodes, latest),
            "chosen": [*(node.name for node in record_sets.possible_targets(found.targets, latest)), ""],
            "usual": record_sets.targets_for(network, found.nodes, (), latest),
        }
    return render(request, "records/set.html", context)


def _scores(visit: Visit, found: RecordSet, targets: list[str]) -> dict[str, Any]:
    """Single records are in the context only for engineers, so that no template can show them to a viewer."""
    try:
        if not visit.is_engineer:
            totals = scores.scores_on(found, visit.version, targets)
            return {"job" if isinstance(totals, Job) else "scores": totals}
        result = scores.records_on(visit.user, found, visit.version, targets)
    except Error as error:
        return {"refusal": error}
    if isinstance(result, Job):
        return {"job": result}
    surprises = next(iter(result.surprises.values()), [])
    return {"scores": result.totals, "surprises": surprises, "impossible": result.impossible}


@require_safe
@never_cache
def scores_file(request: HttpRequest, network_id: UUID, id: UUID) -> HttpResponseBase:
    visit = visit_to(request, network_id, Role.ENGINEER, shows_proposals=True)
    found, query = record_sets.set_in(visit.network, id), request.GET.copy()
    file = downloads.scores_file(visit.user, found, visit.version, query.get("target", ""), query.get("format", "csv"))
    if not isinstance(file, Job):
        return download(*file)
    query["job"] = str(file.pk)
    return redirect(f"{found.get_absolute_url()}?{query.urlencode()}#download")


@require_safe
def comparison(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """What a review polls while scores are pending. At the end it also replaces the review's point of attention."""
    visit = visit_to(request, network_id, shows_proposals=True)
    compared = compare_scores(visit.version, for_engineer=visit.is_engineer)
    context = {"network": visit.network, "proposal": visit.version, "compared": compared}
    return render(request, "records/polled.html", context)
