"""Refusals. Each message is written for the user, and names the cause and the place."""

from collections.abc import Iterable
from typing import Any


class Error(Exception):
    """BayesKeep refuses to do something."""


class Conflict(Error):
    """No distribution meets all of `constraints`, and none of them can be dropped from that set."""

    def __init__(self, message: str, constraints: Iterable[str] = (), detail: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.constraints = list(constraints)
        self.detail = detail or {}


class Stale(Error):
    """The thing to be updated has changed since the caller read it."""


class TooLarge(Error):
    """The input, or the work that it needs, is past a stated limit."""


class Busy(Exception):
    """The server has no capacity for heavy work just now, and the same request may be sent again.

    It is not an `Error`, which code may catch and store as the answer, such as the reason why a saved case fails.
    """
