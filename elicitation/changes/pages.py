"""What the pages of a change request share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from groundwork.errors import Error


@contextmanager
def refusal_as_message(request: HttpRequest, opening: str = "") -> Iterator[None]:
    """Shows an `Error` from the block on the next page, and carries on after the block.

    A button's view then always redirects, so an address that takes only POST never stays in the address bar.
    """
    try:
        yield
    except Error as error:
        messages.error(request, f"{opening} {error}".strip())
