"""The Files tab: downloads of any version, and its import report."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from groundwork.downloads import download as attachment
from groundwork.errors import Error
from groundwork.refusals import refusal_for
from jobs.models import Job
from networks.core.formats import FORMATS
from networks.core.formats.table import NATIVE
from networks.core.rows import unassessed_rows
from networks.pages.visits import Visit, visit_to
from networks.services import downloads


@require_safe
def index(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id)
    return _page(visit, job=_job(visit, request.GET["job"]) if "job" in request.GET else None)


@require_safe
def download(request: HttpRequest, network_id: UUID) -> HttpResponseBase:
    visit, asked = visit_to(request, network_id), request.GET
    try:
        if "job" in asked:
            return attachment(*downloads.prepared_file(_job(visit, asked["job"])))
        wanted = downloads.Wanted(asked.get("format", "json"), asked.get("node", ""), "unfolded" in asked)
        if downloads.is_quick(visit.version, wanted):
            return attachment(*downloads.version_file(visit.version, wanted))
        job = downloads.prepare(visit.version, wanted)
    except Error as error:
        return _page(visit, refusal_for(error).status, refusal=str(error))
    return redirect(f"{reverse('networks:files', args=[network_id])}?version={visit.version.number}&job={job.pk}")


def _job(visit: Visit, job_id: str) -> Job:
    try:
        return get_object_or_404(Job, pk=UUID(job_id), network=visit.network.pk, kind=downloads.EXPORT.name)
    except ValueError:
        raise Http404 from None


def _page(visit: Visit, status: int = 200, **context: object) -> HttpResponse:
    value = visit.value
    imports = visit.network.versions.filter(number__lte=visit.version.number).exclude(import_report=[])
    return visit.render(
        "files",
        status,
        formats=FORMATS.values(),
        native=NATIVE,
        is_diagram=value.is_influence_diagram,
        added=len(value.observed),
        unassessed=len(unassessed_rows(value)),
        imported=imports.order_by("-number").first(),
        **context,
    )
