"""Kinds of job. An app declares its own in its `tasks` module, which is imported at start-up.

    def check(job: Job, progress: Progress) -> Save:
        found = incident(...)                       # outside any transaction; job.arguments is JSON
        progress("Comparing", 0.5, {"sweep": 3})    # as often as you like; fraction and detail are optional

        def save() -> Done:                         # committed together with the job's status, or not at all
            report = Report.objects.create(...)
            return Done({"consistent": found.consistent}, link=report.get_absolute_url())

        return save

    CHECK = register(Kind("check", "Checking constraints", check, allows))

Start one with `jobs.services.submit`, and show it with `{% include "jobs/progress.html" with job=job %}`. An `Error`
from either function fails the job with its message. The first may run more than once, so writing belongs in the second.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from accounts.models import User
from jobs.models import Job

Action = Literal["see", "cancel"]


class Progress(Protocol):
    def __call__(self, message: str, fraction: float | None = None, detail: dict[str, Any] | None = None) -> None: ...


@dataclass(frozen=True)
class Done:
    """`result` is JSON for programs, and `link` the page that a person goes on to."""

    result: Any = None
    link: str = ""


Save = Callable[[], Done]


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    run: Callable[[Job, Progress], Save]
    allows: Callable[[User, Job, Action], bool]


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    KINDS[kind.name] = kind
    return kind
