"""Helpers for Django forms, chiefly for showing a service's refusal beside what was typed.

if form.is_valid():
    with refusals_in(form):
        network = create_network(request.user, **form.cleaned_data)
        return redirect(network)
return render(request, "networks/new.html", {"form": form})
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from groundwork.errors import Error


class Renderer(TemplatesSetting):
    """Draws every form field with the project's own template."""

    field_template_name = "forms/field.html"


class Serial(forms.IntegerField):
    """An integer field for a revision or for the number of a version or a request, bounded to fit its column."""

    def __init__(self, min_value: int = 1, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=2**31 - 1, **options)


class TextOrFile(forms.Form):
    """Takes either pasted text or an uploaded file."""

    text = forms.CharField(required=False, strip=False, widget=forms.Textarea({"rows": 7, "spellcheck": "false"}))
    file = forms.FileField(label="Or choose a file", required=False)

    def clean(self) -> dict[str, Any]:
        if not self.errors and bool(self.cleaned_data["text"].strip()) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError("Either paste the text or choose a file.")
        return self.cleaned_data

    def content(self) -> str | bytes:
        return self.cleaned_data["file"].read() if self.cleaned_data["file"] else self.cleaned_data["text"]


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """Validate a form that is never shown again, such as a button's hidden fields.

    Returns its data or raises `Error`.
    """
    if not form.is_valid():
        faults = [f"{field.label}: {error}" for field in form for error in field.errors]
        raise Error(" ".join([*map(str, form.non_field_errors()), *faults]))
    return form.cleaned_data


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to. Unlike `request.POST or None`, it binds a form that was sent empty."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_in(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Shows an `Error` from the block as an error of `field`, or of the whole form, and carries on after the block."""
    try:
        yield
    except Error as error:
        form.add_error(field, str(error))


@contextmanager
def refusal_as_message(request: HttpRequest, opening: str = "") -> Iterator[None]:
    """Shows an `Error` from the block on the next page, and carries on after the block.

    A button's view then always redirects, so an address that takes only POST never stays in the address bar.
    """
    try:
        yield
    except Error as error:
        messages.error(request, f"{opening} {error}".strip())
