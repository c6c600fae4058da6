"""The questions as a table, for those who prefer one, and its rows from a spreadsheet."""

from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from elicitation.answering import asking, grids, saving
from elicitation.answering.cards import card
from elicitation.answering.entries import Entry
from elicitation.answering.pages.form import once_prepared
from elicitation.answering.pages.seats import Seat
from elicitation.answering.wording import Words
from groundwork.downloads import download
from groundwork.forms import TextOrFile, posted, refusals_in
from groundwork.paging import requested_page
from groundwork.shapes import Name, Number, parse
from groundwork.wording import listed
from networks.core.spreadsheets import MEDIA_TYPES, Unit

ROWS_A_PAGE = 25
ROWS_PREVIEWED = 50


class SheetForm(TextOrFile):
    unit = forms.ChoiceField(
        label="Where the sheet does not show it, a bare number is",
        choices=[(Unit.PERCENTAGES.value, "out of 100"), (Unit.PROBABILITIES.value, "a probability, from 0 to 1")],
    )

    def __init__(self, *data: Any) -> None:
        super().__init__(*data)
        self.fields["text"].label = "Paste the rows, with their headings"
        self.fields["file"].label = "Or choose a CSV or XLSX file"


class SaveForm(forms.Form):
    answers = forms.JSONField()
    edition = forms.IntegerField(min_value=1, max_value=2**62)


def _chosen(seat: Seat) -> grids.Grid | None:
    """A grid goes by the id of any of its questions."""
    if question := seat.request.GET.get("id"):
        return grids.grid_of(seat.assignment, seat.plan, question)
    return next(iter(grids.grids(seat.assignment, seat.plan)), None)


def _title(seat: Seat, shown: grids.Grid) -> str:
    first, title = shown.first, seat.words.title(shown.block.node)
    if first.share_of_label:
        return f"{title}: the parts of “{first.share_of_label}”"
    if len(shown.block.outcomes) < shown.block.node.width:
        return f"{title}: {listed((*first.outcome_labels, *first.remainder_labels), 'or')}"
    return title


@once_prepared
def grid(seat: Seat) -> HttpResponse:
    if not (shown := _chosen(seat)):
        return redirect(seat.urls["summary"])
    words = seat.words
    page = requested_page(seat.request, asking.with_answers(shown.questions), ROWS_A_PAGE)
    return seat.render(
        "grid",
        grid=shown,
        title=_title(seat, shown),
        tabs=[(other, _title(seat, other)) for other in grids.grids(seat.assignment, seat.plan)],
        parents=[words.title(parent) for parent in shown.parents],
        labels=words.parts(shown.first),
        rows=[(card(words, seat.plan.base, row), _given(words, row.value.given)) for row in page],
        page=page,
    )


def _given(words: Words, given: dict[str, str]) -> list[tuple[str, str]]:
    parents = [words.network[name] for name in given]
    return [(words.title(parent), parent.label_of(given[parent.name])) for parent in parents]


@once_prepared
def sheet(seat: Seat) -> HttpResponse:
    """Shows how a spreadsheet is read. A second POST, from that preview, saves it."""
    request, words = seat.request, seat.words
    if not (shown := _chosen(seat)):
        return redirect(seat.urls["summary"])
    if (previewed := SaveForm(request.POST)).is_valid():
        answers: dict[str, list[float]] = parse(dict[Name, list[Number]], previewed.cleaned_data["answers"], "The rows")
        entries = [Entry(key, numbers) for key, numbers in answers.items()]
        saving.save_answers(seat.assignment, entries, previewed.cleaned_data["edition"])
        return redirect(f"{seat.urls['grid']}?id={shown.first.id}")

    form, preview = SheetForm(posted(request), request.FILES if posted(request) is not None else None), {}
    if form.is_valid():
        with refusals_in(form):
            reading = grids.read_sheet(shown, form.content(), Unit(form.cleaned_data["unit"]))
            first = [(question.value, numbers) for question, numbers in reading.answers[:ROWS_PREVIEWED]]
            preview = {
                "reading": reading,
                "rows": [(words.heading(asked), words.answer(asked, numbers)) for asked, numbers in first],
                "answers": SaveForm.base_fields["answers"].prepare_value({q.key: n for q, n in reading.answers}),
            }
    return seat.render("sheet", grid=shown, title=_title(seat, shown), form=form, **preview)


@once_prepared
def empty_sheet(seat: Seat) -> HttpResponseBase:
    if not (shown := _chosen(seat)):
        return redirect(seat.urls["summary"])
    return download(grids.empty_sheet(shown), shown.filename, MEDIA_TYPES["csv"])
