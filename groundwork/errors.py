"""The exceptions with which BayesKeep refuses something. Each message is for the user, and names the cause."""

from collections.abc import Iterable
from typing import Any


class Error(Exception):
    """BayesKeep refuses to do something. The message is written for the user, and names the cause and the place.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> try:
    ...     bk.query(bk.example(), {"fever": "extreme"})
    ... except bk.Error as error:
    ...     print(error)
    "fever" has no outcome "extreme". Its outcomes are "none", "mild" and "high".
    """


class FailedFit(Error):
    """The constraints were not met: they conflict, or the method cannot meet them, or it ran out of time."""


class Conflict(FailedFit):
    """The `Error` for constraints that are proved to be impossible to meet together.

    `constraints` names them, and none can be dropped from that set without ending the conflict. `detail` has the
    proof's kind and figures as JSON. `compromise` offers a way out.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> survey = {"name": "Survey", "variables": ["season"], "table": [0.4, 0.6]}
    >>> visits = {"name": "Visits", "variables": ["season"], "table": [0.6, 0.4]}
    >>> try:
    ...     bk.integrate(bk.example(), [survey, visits])
    ... except bk.Conflict as conflict:
    ...     print(conflict.constraints, conflict.detail["kind"])
    ['Survey', 'Visits'] disagreement
    """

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
