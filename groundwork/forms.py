"""Forms keep what was typed when a service refuses it.

if form.is_valid():
    with refusals_in(form):
        network = create_network(request.user, **form.cleaned_data)
        return redirect(network)
return render(request, "networks/new.html", {"form": form})
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from groundwork.errors import Error


class Renderer(TemplatesSetting):
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to. Unlike `request.POST or None`, it binds a form that was sent empty."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_in(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Shows an `Error` from the block as an error of `field`, or of the whole form, and carries on after the block."""
    try:
        yield
    except Error as error:
        form.add_error(field, str(error))
