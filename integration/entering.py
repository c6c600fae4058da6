"""The pages on which a constraint is entered."""

import json
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from accounts.access import acting
from groundwork.errors import Error
from groundwork.forms import posted, refusals_in
from integration.entered import enter, entered_by
from integration.forms import GRID_CELLS, AxesForm, GridForm, JsonForm, SheetForm
from integration.grid import Grid
from integration.pages import checking
from networks.core.constraint import Constraint
from networks.core.constraint_json import read_constraints
from networks.forms import suggestions
from networks.models import Network, Role
from networks.services.access import network_for
from networks.services.loading import load


@require_http_methods(["GET", "HEAD", "POST"])
def new_grid(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """Asks for the nodes first, and keeps them in the address."""
    network = network_for(acting(request), network_id, Role.ENGINEER)
    source = load(network.latest).source
    form = AxesForm(source, request.GET or None)
    if form.is_valid():
        with refusals_in(form):
            return _grid(request, network, form.blank(), axes=form)
    return render(request, "integration/axes.html", {"network": network, "form": form, "nodes": suggestions(source)})


@require_http_methods(["GET", "HEAD", "POST"])
def edit_grid(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """Edits the entered constraint with this name, or else restates the accepted one."""
    network, name = network_for(acting(request), network_id, Role.ENGINEER), request.GET.get("name")
    entered = [found for found in entered_by(acting(request), network) if found.name == name]
    candidates = [*(found.constraint for found in entered), *load(network.latest).constraints]
    outline = next((found for found in candidates if found and found.name == name), None)
    if outline is None:
        raise Http404
    if outline.table.size > GRID_CELLS:
        raise Error(f'"{name}" is too large for a grid. Bring it again as a spreadsheet, under the same name.')
    return _grid(request, network, outline, replacing=[found.id for found in entered])


def _grid(
    request: HttpRequest, network: Network, outline: Constraint, axes: AxesForm | None = None, replacing: Any = ()
) -> HttpResponse:
    value = load(network.latest)
    form = GridForm(value, outline, posted(request), is_new=axes is not None)
    if form.is_valid():
        with refusals_in(form):
            enter(acting(request), network, [form.constraint()], replacing)
            return checking(request, network)
    grid, present = Grid(value, outline), [float("nan")] * outline.table.size
    with suppress(Error):  # The network is too large to query, which is no reason not to enter a constraint.
        present = grid.present()
    rows = grid.rows(list(zip(form.cells, present, strict=False)))
    return render(
        request, "integration/grid.html", {"network": network, "form": form, "grid": grid, "rows": rows, "axes": axes}
    )


@require_http_methods(["GET", "HEAD", "POST"])
def from_sheet(request: HttpRequest, network_id: UUID) -> HttpResponse:
    """A post only gives the preview, whose button enters what it shows. So the chosen file stays chosen."""
    network = network_for(acting(request), network_id, Role.ENGINEER)
    source = load(network.latest).source
    if request.method != "POST":
        context = {"network": network, "form": SheetForm(source), "nodes": suggestions(source)}
        return render(request, "integration/sheet.html", context)
    form = SheetForm(source, request.POST, request.FILES)
    preview: dict[str, Any] = {"network": network, "form": form}
    if form.is_valid():
        with refusals_in(form):
            reading = form.reading()
            stated = reading.constraint | {"source": form.cleaned_data["source"]}
            grid = Grid(source, *read_constraints(source, [stated]))
            preview |= {"notes": reading.notes, "grid": grid, "text": json.dumps(stated)}
    return render(request, "integration/sheet_preview.html", preview)


@require_http_methods(["GET", "HEAD", "POST"])
def from_json(request: HttpRequest, network_id: UUID) -> HttpResponse:
    network = network_for(acting(request), network_id, Role.ENGINEER)
    form = JsonForm(request.POST, request.FILES) if request.method == "POST" else JsonForm()
    if form.is_valid():
        with refusals_in(form):
            enter(acting(request), network, form.constraints(load(network.latest)))
            return checking(request, network)
    return render(request, "integration/json.html", {"network": network, "form": form})
