"""The list of a user's jobs, and the pages and fragments that follow or cancel one."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.services.access import signed_in_user
from groundwork.paging import requested_page
from jobs import services


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    jobs = services.started_by(signed_in_user(request))
    return render(request, "jobs/index.html", {"page": requested_page(request, jobs)})


@require_safe
def detail(request: HttpRequest, id: UUID) -> HttpResponse:
    job = services.find(signed_in_user(request), id)
    return redirect(job.link) if job.link else render(request, "jobs/detail.html", {"job": job, "jobs": [job]})


@require_safe
def progress(request: HttpRequest, id: UUID) -> HttpResponse:
    """What htmx polls: the progress bar, or once the job has ended, where to go next."""
    job = services.find(signed_in_user(request), id)
    if job.is_active:
        return render(request, "jobs/meter.html", {"job": job})
    return (
        HttpResponseClientRedirect(job.link) if job.link and "stay" not in request.GET else HttpResponseClientRefresh()
    )


@require_POST
def cancel(request: HttpRequest, id: UUID) -> HttpResponse:
    services.cancel(signed_in_user(request), services.find(signed_in_user(request), id))
    return HttpResponseClientRefresh()
