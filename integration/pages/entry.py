"""The pages on which a constraint is entered or edited: in a grid, from a spreadsheet, or as JSON."""

import json
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from groundwork.errors import Error
from groundwork.forms import cleaned, refusals_in
from groundwork.shapes import Json
from integration.pages.cross_table import CrossTable
from integration.pages.destinations import Destination
from integration.pages.forms import (
    DESIGN_QUESTION,
    DESIGN_UNANSWERED,
    AxesForm,
    GridForm,
    JsonForm,
    SheetForm,
    design_in_words,
)
from integration.services.sheets import read_now_or_later
from jobs.models import Job
from jobs.services import find
from networks.core.constraint_json import read_constraints, write_constraints
from networks.pages.node_fields import suggestions


class JobForm(forms.Form):
    job = forms.UUIDField()


def named_job(to: Destination) -> Job:
    """The user's job whose result a form was drawn from."""
    return find(to.user, cleaned(JobForm(to.request.POST))["job"])


def entry_pages(prefix: str, destination: type[Destination], name_prefix: str = "") -> list[URLPattern]:
    """The four pages below `prefix`, whose parameters are passed to `destination`."""

    def view(page: Callable[[Destination], HttpResponse]) -> Callable[..., HttpResponse]:
        @require_http_methods(["GET", "HEAD", "POST"])
        def respond(request: HttpRequest, **address: Any) -> HttpResponse:
            to = destination(request, **address)
            if request.method != "POST":
                to.announce()
            return page(to)

        return respond

    pages = {"grid": _new_grid, "edit": _edit, "sheet": _from_sheet, "json": _from_json}
    return [path(f"{prefix}{name}/", view(page), name=name_prefix + name) for name, page in pages.items()]


def _new_grid(to: Destination) -> HttpResponse:
    """Ask for the nodes first, and keep them in the address."""
    if to.request.method == "POST":
        return _save_grid(to)
    axes = AxesForm(to.value.source, to.request.GET if "variables" in to.request.GET else None)
    if axes.is_valid():
        with refusals_in(axes):
            return to.render("grid", form=GridForm.drawn(to.value, axes.blank(), is_new=True), axes=axes)
    return to.render("axes", form=axes, nodes=suggestions(to.value.source))


def _edit(to: Destination) -> HttpResponse:
    """Edit or restate a constraint. One too large for a grid comes as a sheet, and one that does not fit as JSON."""
    if to.request.method == "POST":
        return _save_grid(to)
    if to.edited and to.has_grid:
        return to.render("grid", form=GridForm.drawn(to.value, to.edited, is_new=False))
    if not to.edited and not to.replaces:
        raise Http404("No constraint has that name. It may have been proposed, discarded or retired.")
    return redirect(f"{to.home}{'sheet' if to.edited else 'json'}/{to.query}")


def _save_grid(to: Destination) -> HttpResponse:
    form = GridForm.sent(to.value, to.request.POST)
    if form.is_valid():
        with refusals_in(form):
            to.store([form.constraint(to.edited)])
            return redirect(to.home)
    return to.render("grid", form=form)


def _from_json(to: Destination) -> HttpResponse:
    if to.request.method != "POST":
        present = [found.last_json for found in to.own if found.name == to.editing]
        present = write_constraints(to.value, [to.edited], all_groups=True) if to.edited else present
        text = "".join(json.dumps(found, ensure_ascii=False) for found in present)
        return to.render("json", form=JsonForm(initial={"text": text}))
    form = JsonForm(to.request.POST, to.request.FILES)
    if form.is_valid():
        with refusals_in(form):
            to.store(form.constraints(to.value))
            return redirect(to.home)
    return to.render("json", form=form)


def _from_sheet(to: Destination) -> HttpResponse:
    """A post gives only the preview, so that the chosen file stays chosen. With `enter` it stores what it has read."""
    request, source = to.request, to.value.source
    if request.method != "POST":
        initial = {
            "name": to.editing,
            "source": to.edited and to.edited.source,
            "prior_n": to.edited and to.edited.prior_n,
        }
        return to.render("sheet", form=SheetForm(source, initial=initial), nodes=suggestions(source))
    try:
        if "job" in request.POST:
            return _awaited(to, named_job(to))
        if not (form := SheetForm(source, request.POST, request.FILES)).is_valid():
            return to.render("sheet_preview", form=form)
        data, options = form.data_sent(), form.options()
        found = read_now_or_later(to.sheet_job, to.user, to.network, source, data, options, **to.sheet_arguments)
        if isinstance(found, Job):
            return to.render("sheet_preview", job=found, enter="enter" in request.POST)
        return _previewed(to, found)
    except Error as error:
        return to.render("sheet_preview", refusal=error)


def _awaited(to: Destination, job: Job) -> HttpResponse:
    """Answer the preview, which asks after its job until that has ended."""
    if job.kind != to.sheet_job.name or job.network != to.network.pk:
        raise Http404
    if job.is_active:
        return HttpResponse(status=204)
    if not job.result:
        raise Error(job.error["message"] if job.error else "The reading was cancelled.")
    return _previewed(to, job.result)


def _previewed(to: Destination, reading: Json) -> HttpResponse:
    (constraint,) = read_constraints(to.value, [reading["constraint"]])
    context: dict[str, Any] = {"table": CrossTable.of(to.value, constraint), "notes": reading["notes"]}
    choices = {
        json.dumps(names): design_in_words([to.value[name].label for name in names])
        for names in reading.get("designs", ())
    }
    design = to.request.POST.get("design")
    context |= {"question": DESIGN_QUESTION, "choices": choices.items(), "design": design}
    context["is_unanswered"] = bool(choices) and design not in choices
    if "enter" in to.request.POST:
        try:
            if context["is_unanswered"]:
                raise Error(DESIGN_UNANSWERED)
            to.store([constraint])
        except Error as error:
            context["refusal"] = error
        else:
            messages.success(to.request, " ".join([f'"{constraint.name}" is entered.', *reading["notes"]]))
            return HttpResponseClientRedirect(to.home)
    return to.render("sheet_preview", name=constraint.name, replaced=to.announce(constraint.name), **context)
