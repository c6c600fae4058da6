"""The list of networks, and the pages that start one: from a file, from the example or from nothing."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.services.access import signed_in_user
from groundwork.forms import posted, refusals_in
from groundwork.limits import MIB, NAME_LENGTH, UPLOAD_BYTES
from groundwork.paging import requested_page
from groundwork.wording import counted, listed
from jobs.models import Job
from networks.core.formats import FORMATS
from networks.pages.encoding_field import EncodingField
from networks.pages.settings import DetailsForm
from networks.pages.visits import visit_to
from networks.services import uploads
from networks.services.creation import create_empty, create_example
from networks.services.search import networks_matching


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text=f"{listed((format.label for format in FORMATS.values()), 'or')}, gzipped or not, "
        f"of up to {UPLOAD_BYTES // MIB} MiB."
    )
    name = forms.CharField(max_length=NAME_LENGTH, required=False, help_text="By default, what the file calls it.")
    encoding = EncodingField()


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("search", "").strip()
    networks = networks_matching(signed_in_user(request), search).defer("head__import_report")
    page = requested_page(request, networks.order_by("-head__created_at", Lower("name")), 30)
    return render(request, "networks/list.html", {"page": page, "search": search})


@require_POST
def example(request: HttpRequest) -> HttpResponse:
    return redirect(create_example(signed_in_user(request)))


@require_http_methods(["GET", "HEAD", "POST"])
def empty(request: HttpRequest) -> HttpResponse:
    form = DetailsForm(posted(request), initial={"subject": "cases"})
    if form.is_valid():
        with refusals_in(form):
            return redirect(create_empty(signed_in_user(request), **form.cleaned_data))
    return render(request, "networks/new.html", {"form": form})


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data.pop("file")
        with refusals_in(form, "file"):
            found = uploads.import_file(signed_in_user(request), file.read(), file.name, **form.cleaned_data)
            return redirect("networks:importing" if isinstance(found, Job) else "networks:imported", found.pk)
    return render(request, "networks/upload.html", {"form": form})


@require_safe
def importing(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id, user=signed_in_user(request), kind=uploads.IMPORT.name)
    if job.link:
        return redirect(job.link)
    form = UploadForm(initial=job.arguments)
    return render(request, "networks/upload.html", {"form": form, "job": job})


@require_safe
def imported(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id)
    if visit.version.import_report:
        return visit.render("imported")
    nodes = counted(visit.version.node_count, "node")
    messages.success(request, f"Imported {nodes} just as the file has them: nothing was changed or left out.")
    return redirect(visit.network)
