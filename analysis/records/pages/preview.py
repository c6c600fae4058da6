"""The preview of an upload, on which an engineer corrects how its columns and values are matched, and attaches it.

The form names columns and texts by their indices, so that no cell's text is ever in a field or an address.
"""

from dataclasses import dataclass
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from analysis.core.records.matching import Corrections, MatchedColumn, Matching, Misfit
from analysis.core.records.preview import ColumnPreview, TextPreview, preview
from analysis.records.models import RecordUpload
from analysis.records.pages.sets import chosen_targets
from analysis.records.services import record_sets, uploads
from groundwork.errors import Error
from groundwork.paging import requested_page
from groundwork.wording import counted
from networks.core.node import Node
from networks.models import Role
from networks.pages.visits import Visit, visit_to
from networks.services.load_version import load

COLUMNS_SHOWN = 100
MISFITS_SHOWN = 20
MOST_TICKS = 20
MISSING = "missing"
"""In place of an outcome's index, for a text that stands for a missing value."""


@dataclass(frozen=True)
class ColumnLine:
    column: ColumnPreview
    node: Node | None
    texts: list[tuple[TextPreview, str]]
    """Each with the option that is selected for it."""
    misfits: list[Misfit]

    @property
    def is_in_doubt(self) -> bool:
        return any(not misfit.count for misfit in self.misfits)

    @property
    def ticks(self) -> list[tuple[str, str]]:
        """The outcomes, with their labels, of which a text can be given several. Of two, that would say nothing."""
        node = self.node
        return (
            list(zip(node.outcomes, node.outcome_labels, strict=True)) if node and 2 < node.width <= MOST_TICKS else []
        )

    @property
    def has_unfit_texts(self) -> bool:
        return not all(text.fits for text, _ in self.texts)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def detail(request: HttpRequest, network_id: UUID, id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.ENGINEER)
    upload = uploads.upload_in(visit.user, visit.network, id)
    matching = uploads.matching_of(upload)
    if request.method != "POST":
        return _page(visit, upload, matching)
    try:
        if (corrections := _corrected(matching, request.POST)) != matching.corrections:
            matching = uploads.correct(visit.user, upload, corrections)
        if "attach" not in request.POST:
            return _page(visit, upload, matching)
        if matching.misfits:
            raise Error("The records are not attached yet, since something does not fit.")
        name = request.POST.get("name", "").strip()
        made = record_sets.attach(visit.user, upload, name, chosen_targets(request), matching, _chosen_by(request.POST))
    except Error as error:
        return _page(visit, upload, matching, str(error))
    messages.success(
        request, f"Attached {counted(made.count, 'record')}. Every review shows how it changes their scores."
    )
    return redirect(made)


@require_POST
def discard(request: HttpRequest, network_id: UUID, id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.ENGINEER)
    uploads.discard(visit.user, uploads.upload_in(visit.user, visit.network, id))
    messages.success(request, "The upload is deleted.")
    return redirect("records:page", network_id)


def _page(visit: Visit, upload: RecordUpload, matching: Matching, refusal: str = "") -> HttpResponse:
    request, value = visit.request, load(upload.version)
    troubled = {misfit.column for misfit in matching.misfits}
    ordered = sorted(matching.columns, key=lambda found: (found.index not in troubled, found.node is not None))
    page = requested_page(request, ordered, COLUMNS_SHOWN)
    keys = [found.node.key for found in matching.columns if found.node]
    context = {
        "visit": visit,
        "network": visit.network,
        "version": visit.version,
        "upload": upload,
        "refusal": refusal,
        "name": request.POST.get("name", upload.name),
        "design": request.POST.get("design", ""),
        "misfits": matching.misfits[:MISFITS_SHOWN],
        "more_misfits": max(len(matching.misfits) - MISFITS_SHOWN, 0),
        "matched": len(keys),
        "page": page,
        "lines": [_line(matching, found) for found in page],
        "spare": [found for found in matching.columns if not found.node],
        "weight": matching.weight_column,
        "nodes": [node for node in value.source if node.outcomes],
        "possible": record_sets.possible_targets(list(dict.fromkeys(keys)), value),
        "chosen": [*chosen_targets(request), ""],
        "usual": record_sets.targets_for(visit.network, keys, (), value),
    }
    return render(request, "records/preview.html", context, status=400 if refusal else 200)


def _chosen_by(form: QueryDict) -> str:
    """The name of the node by whose outcome the form says that the records were chosen, or "" for one sample."""
    kind, _, name = form.get("design", "").partition(":")
    if kind not in ("sample", "by"):
        raise Error("Say first how the records were chosen.")
    return name


def _line(matching: Matching, found: MatchedColumn) -> ColumnLine:
    column = preview(matching, found)
    texts = [(text, _option(found.node, text)) for text in column.texts if found.node]
    return ColumnLine(column, found.node, texts, [m for m in matching.misfits if m.column == found.index])


def _option(node: Node, text: TextPreview) -> str:
    """The option for how a text is read, which is empty if it does not fit or stands for several outcomes."""
    if not text.fits or len(text.outcomes) > 1:
        return ""
    return str(node.index(text.outcomes[0])) if text.outcomes else MISSING


def _corrected(matching: Matching, form: QueryDict) -> Corrections:
    """The corrections so far, with whatever the form says that differs from how the table is read."""
    said = matching.corrections
    columns, values, lenient, weight = dict(said.columns), dict(said.values), set(said.lenient), said.weight
    for found in (found for found in matching.columns if f"node-{found.index}" in form):
        typed = "" if f"leave-{found.index}" in form else form.get(f"node-{found.index}", "").strip()
        lenient.discard(found.label)
        if typed != (found.node.name.strip() if found.node else "") or f"leave-{found.index}" in form:
            columns[found.label], values[found.label] = typed or None, {}
            weight = None if weight == found.label else weight
        elif found.node:
            if changed := _corrected_texts(matching, found, found.node, form):
                values[found.label] = values.get(found.label, {}) | changed
            lenient |= {found.label} if f"lenient-{found.index}" in form else set()
    before = matching.weight_column
    if (chosen := form.get("weight")) not in (None, str(before.index) if before else ""):
        weight = next((found.label for found in matching.columns if str(found.index) == chosen), None)
        columns |= {before.label: columns.get(before.label)} if before else {}
    return Corrections(columns=columns, values=values, weight=weight, lenient=sorted(lenient))


def _corrected_texts(
    matching: Matching, found: MatchedColumn, node: Node, form: QueryDict
) -> dict[str, str | list[str] | None]:
    """For each text, another option that was chosen, or else other outcomes that were ticked."""
    outcomes = {str(index): outcome for index, outcome in enumerate(node.outcomes)}
    options, corrected = {MISSING: None, **outcomes}, dict[str, str | list[str] | None]()
    for text in preview(matching, found).texts:
        chosen = form.get(f"text-{found.index}-{text.index}", "")
        ticked = [outcomes[each] for each in outcomes if each in form.getlist(f"several-{found.index}-{text.index}")]
        if chosen in options and chosen != _option(node, text):
            corrected[text.text] = options[chosen]
        elif ticked and ticked != text.outcomes:
            corrected[text.text] = ticked
    return corrected
